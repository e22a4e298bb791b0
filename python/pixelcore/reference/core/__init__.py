"""The twins of the kernels that all systems use."""
