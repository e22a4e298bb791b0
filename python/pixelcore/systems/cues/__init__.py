"""The events that a program gets only if it watches for them."""
