"""Sources of new matter."""
