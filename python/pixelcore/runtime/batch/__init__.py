"""Many worlds with no bodies, which the kernels run with no Python between them."""
