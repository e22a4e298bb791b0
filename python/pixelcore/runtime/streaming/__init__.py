"""A window that moves over an endless world."""
