"""The byte that each solid cell has for reactions to read and set."""
