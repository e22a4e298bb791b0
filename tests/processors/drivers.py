"""Builds the driver for x86-64 and for ARM, with the very commands that built the extension."""

import json
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ARM_COMPILER = "aarch64-linux-gnu-g++"
X86_BUILDS = "avx2", "ssse3"
# What a source that has vector code includes, directly or not.
VECTOR_HEADERS = re.compile(r"grid/widest\.hpp|grid/neon\.hpp|bodies/runs\.hpp")
# Only the compiler that made them can read them.
PRECOMPILED_HEADERS = re.compile(r"-Winvalid-pch .*cmake_pch\S*")


@dataclass(frozen=True)
class Unit:
    """A source of the extension, with its flags and the x86 object that they gave."""

    source: Path
    flags: tuple
    built: Path


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, check=False, **options)
    assert done.returncode == 0, f"{shlex.join(map(str, command))}\n{done.stderr.decode()}"
    return done


class Builder:
    """`PIXELCORE_BUILD` names the extension's build folder. This works in a folder inside it."""

    def __init__(self):
        self._build = Path(os.environ["PIXELCORE_BUILD"]).resolve()
        self.folder = self._build / "drivers"
        self.folder.mkdir(exist_ok=True)
        self.units = []
        for entry in json.loads(run("ninja", "-t", "compdb", cwd=self._build).stdout):
            if entry["file"].endswith(".cpp") and entry["output"].endswith(".o"):
                flags = re.search(r"\+\+\S* (.*?) -MD ", entry["command"])[1]
                flags = PRECOMPILED_HEADERS.sub("", flags)
                built = self._build / entry["output"]
                self.units.append(
                    Unit(self._build / entry["file"], tuple(shlex.split(flags)), built)
                )
        self._kernels = [unit for unit in self.units if unit.source.is_relative_to(ROOT / "cpp")]

    def for_x86(self):
        """It is linked with the extension's own objects."""
        return self._linked_for_x86[0]

    def for_arm(self, *, all_optimised=False):
        """Vector code gets the flags of a release. The rest builds sooner without, unless asked."""
        optimised, quick = [], []
        for unit in self._kernels:
            name = unit.source.stem
            if name in X86_BUILDS or not (name == "neon" or unit.built in self._linked_for_x86[1]):
                continue
            if all_optimised or (self._has_vector_code(unit) and name != "portable"):
                optimised.append(self.compiled(ARM_COMPILER, unit.source, *unit.flags))
            else:
                quick.append(self.compiled(ARM_COMPILER, unit.source, *unit.flags, "-O0"))
        program = self.folder / "driver-arm"
        # Of an inline function that several objects hold, the linker takes the first.
        objects = [*optimised, *quick, *self._driver_objects(ARM_COMPILER, all_optimised)]
        run(ARM_COMPILER, "-static", "-pthread", *objects, "-o", program)
        return program

    def _has_vector_code(self, unit):
        target = unit.built.relative_to(self._build)
        headers = run("ninja", "-t", "deps", target, cwd=self._build).stdout.decode()
        return bool(VECTOR_HEADERS.search(headers))

    def compiled(self, compiler, source, *flags):
        name = "-".join([compiler, *source.with_suffix(".o").parts[-3:]])
        cache = ["ccache"] if shutil.which("ccache") else []
        run(*cache, compiler, *flags, "-Werror", "-c", source, "-o", self.folder / name)
        return self.folder / name

    @cached_property
    def _linked_for_x86(self):
        """The program, and the objects that the linker took for it."""
        archive, program = self.folder / "kernels.a", self.folder / "driver-x86"
        archive.unlink(missing_ok=True)
        run("ar", "rcsT", archive, *(unit.built for unit in self._kernels))
        objects = self._driver_objects("c++", optimised=False)
        trace = run("c++", "-pthread", "-Wl,-t,-t", *objects, archive, "-o", program).stdout
        return program, {Path(path).resolve() for path in re.findall(r"/[^()\n]+", trace.decode())}

    def _driver_objects(self, compiler, optimised):
        flags = self._kernels[0].flags + (() if optimised else ("-O0",))
        return [self.compiled(compiler, HERE / name, *flags) for name in ("driver.cpp", "call.cpp")]
