"""Plain Python twins of the C++ kernels, with the same signatures and the same results."""
