"""The picker of materials, and the reloading of a user's file of them."""
