"""The built-in tasks. Each uses only what a task of one's own can."""
