"""Compiles the whole extension for ARM, with warnings as errors. `make compile-arm` runs it."""

import os

from processors.drivers import ARM_COMPILER, Builder, run

CLANG = os.environ.get("CLANG", "clang++"), "--target=aarch64-linux-gnu"


def main():
    builder = Builder()
    for unit in builder.units:
        builder.compiled(ARM_COMPILER, unit.source, *unit.flags)
    print(f"GCC compiled all {len(builder.units)} sources")
    # Macs build with Clang, which is stricter about the types of vectors.
    vectorised = [unit for unit in builder.units if builder.has_vector_code(unit)]
    for unit in vectorised:
        run(*CLANG, *unit.flags, "-Werror", "-fsyntax-only", unit.source)
    print(f"Clang accepted the {len(vectorised)} with vector code")


if __name__ == "__main__":
    main()
