"""The features of a world. Each folder owns its state, and all that is done with it."""
