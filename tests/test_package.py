import importlib.machinery
import subprocess
import sys

from pixelcore import _native


def test_the_kernels_are_a_compiled_extension():
    assert _native.__file__.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))


def test_importing_the_package_never_loads_pyglet():
    check = "import sys, pixelcore; sys.exit('pyglet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
