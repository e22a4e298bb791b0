"""The C++ kernels: one submodule for each folder of cpp/."""
