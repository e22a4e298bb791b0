"""Each vectorised kernel gives the same bytes on ARM and on plain x86-64 as it does here."""

import re

import pytest

from processors.drivers import HERE, Builder, run
from processors.recording import decoded, encoded
from processors.worlds import recorded_calls

pytestmark = pytest.mark.emulated

KERNELS = re.findall(r'^    \{"(\w+\.\w+)"', (HERE / "driver.cpp").read_text(), re.MULTILINE)
# The oldest processor of each kind: qemu64 has no SSSE3, and a Cortex-A53 is plain ARMv8.0.
EMULATORS = {
    "arm": ("qemu-aarch64", "-cpu", "cortex-a53"),
    "x86": ("qemu-x86_64", "-cpu", "qemu64"),
}


@pytest.fixture(scope="module")
def calls():
    return recorded_calls()


@pytest.fixture(scope="module")
def drivers():
    builder = Builder()
    return {"x86": builder.for_x86(), "arm": builder.for_arm()}


def replayed(calls, *command):
    return decoded(run(*command, input=encoded(calls)).stdout)


@pytest.fixture(scope="module")
def expected(calls, drivers):
    return replayed(calls, drivers["x86"], "avx2")


def test_the_driver_does_what_the_extension_did(calls, expected):
    for call, written in zip(calls, expected, strict=True):
        for name, after in call.after.items():
            in_driver = written.get(name, call.before[name].tobytes())
            same = in_driver == after.tobytes()
            assert same, f"{name} of {call.kernel} in {call.world}"


def test_every_kernel_has_work_to_do(calls, expected):
    busy = {
        call.kernel
        for call, written in zip(calls, expected, strict=True)
        for name, data in written.items()
        if (data != call.before[name].tobytes() if name in call.before else any(data))
    }
    assert busy == set(KERNELS)


# A blit by vectors wakes a few more tiles than one by cells, so each build meets its like.
@pytest.mark.parametrize(
    ("processor", "vectors", "like"),
    [("arm", "baseline", "avx2"), ("arm", "portable", "portable"), ("x86", "baseline", "baseline")],
)
def test_another_processor_gives_the_same_bytes(calls, drivers, processor, vectors, like):
    expected = replayed(calls, drivers["x86"], like)
    found = replayed(calls, *EMULATORS[processor], drivers[processor], vectors)
    wrong = {
        f"{name} of {call.kernel} in {call.world}"
        for call, here, there in zip(calls, expected, found, strict=True)
        for name in here | there
        if here.get(name) != there.get(name)
    }
    assert sorted(wrong) == []
