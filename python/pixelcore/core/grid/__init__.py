"""The window of cells, and the matter on its way into it."""
