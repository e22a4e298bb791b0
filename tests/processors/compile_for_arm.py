"""Compiles the whole extension for ARM, with warnings as errors. `make compile-arm` runs it."""

import os

from processors.drivers import ARM_COMPILER, Builder, run

CLANG = os.environ.get("CLANG", "clang++"), "--target=aarch64-linux-gnu"


def main():
    builder = Builder()
    for unit in builder.units:
        builder.compiled(ARM_COMPILER, unit.source, *unit.flags)
    print(f"GCC compiled all {len(builder.units)} sources")
    # Macs build with Clang. It is stricter about the types of vectors, and lacks parts of C++20.
    for unit in builder.units:
        run(*CLANG, *unit.flags, "-Werror", "-fsyntax-only", unit.source)
    print("Clang accepted them too")


if __name__ == "__main__":
    main()
