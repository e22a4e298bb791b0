"""The twins of the kernels that make an endless world's landscape."""
