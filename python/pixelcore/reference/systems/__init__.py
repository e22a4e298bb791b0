"""The twins of the systems' kernels."""
