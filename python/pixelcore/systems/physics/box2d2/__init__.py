"""The port on Box2D 2.3. `physics` speaks the port's terms, and `engine` the library's."""
