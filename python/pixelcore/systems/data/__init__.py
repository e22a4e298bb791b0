"""The values of its own that a program keeps in a world."""
