"""What the pointer does to a world: a file for each kind of tool, and the box that holds them."""
