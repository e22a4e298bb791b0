"""The diorama's kernels beside their twins and their peers, each on one thread."""

import numpy as np
import pytest

from pixelcore._native import diorama as native
from pixelcore.diorama import TOP, Diorama, geology, shot
from pixelcore.diorama.mesh import Mesh
from pixelcore.diorama.pillars import PatchCache, choose_levels
from pixelcore.reference import diorama as twin

KERNELS = {"native": native, "twin": twin}
TERRAINS = {
    "with caves": {"seed": 1},
    "of smooth hills": {"field": lambda x, y, z: y - 64 - 12 * np.sin(x / 11) * np.cos(z / 13)},
}


def label(benchmark, group, side):
    benchmark.group = group
    benchmark.extra_info["side"] = side


@pytest.fixture(params=TERRAINS)
def terrain(request, benchmark):
    """127 cells a side, and so 128 samples."""
    benchmark.group = f"diorama: mesh a sampled 128³ terrain {request.param}"
    return Diorama((127, 127, 127), **TERRAINS[request.param])


def test_mesh_native(benchmark, terrain):
    """All that `Diorama.mesh` does with nothing cached: top, walls and floor, welded."""
    benchmark.extra_info["side"] = "native"

    def mesh():
        levels = choose_levels(terrain.size, None)
        return Mesh(PatchCache(terrain._volume).patches(levels), levels, terrain._geology)

    assert np.array_equal(benchmark(mesh).faces, terrain.mesh().faces)


def test_mesh_flying_edges(benchmark, terrain):
    """The top surface only, with no normals, gradients or scalars."""
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonCore import vtkSMPTools
    from vtkmodules.vtkCommonDataModel import vtkImageData
    from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

    benchmark.extra_info["side"] = "VTK Flying Edges"
    vtkSMPTools.SetBackend("Sequential")
    samples = terrain._volume.samples
    image = vtkImageData()
    image.SetDimensions(*samples.shape[::-1])
    image.GetPointData().SetScalars(numpy_to_vtk(samples.ravel()))
    contour = vtkFlyingEdges3D()
    contour.SetInputData(image)
    contour.SetValue(0, 0)
    contour.ComputeNormalsOff()
    contour.ComputeGradientsOff()
    contour.ComputeScalarsOff()

    def mesh():
        contour.Modified()
        contour.Update()
        return contour.GetOutput().GetNumberOfPolys()

    assert benchmark(mesh) == pytest.approx((terrain.mesh().parts == TOP).sum(), rel=0.01)


def test_mesh_scikit_image(benchmark, terrain):
    """The top surface only, with the normals that it always computes."""
    from skimage.measure import marching_cubes

    benchmark.extra_info["side"] = "scikit-image"
    _, faces, *_ = benchmark(marching_cubes, terrain._volume.samples, 0)
    assert len(faces) == pytest.approx((terrain.mesh().parts == TOP).sum(), rel=0.01)


@pytest.mark.parametrize("side", KERNELS)
def test_mesh_small(benchmark, side):
    label(benchmark, "diorama: mesh a sampled 16³ terrain", side)
    kernels, diorama = KERNELS[side], Diorama((15, 15, 15))
    samples, levels = diorama._volume.samples, choose_levels(diorama.size, None)
    _, faces = benchmark(lambda: kernels.weld(kernels.mesh_pillars(samples, levels, [(0, 0)])))
    assert np.array_equal(faces, diorama.mesh().faces)


@pytest.mark.parametrize("side", KERNELS)
def test_noise(benchmark, side):
    label(benchmark, "diorama: four octaves of noise at 16,384 points", side)
    points = np.random.default_rng(0).uniform(0, 9, (16_384, 3)).astype(np.float32)
    assert benchmark(KERNELS[side].fractal_noise, points, 1, 4, 0.5).std() > 0.1


@pytest.mark.parametrize("side", KERNELS)
def test_render_small(benchmark, monkeypatch, side):
    label(benchmark, "diorama: render a 16³ terrain at 100×68", side)
    diorama = Diorama((15, 15, 15))
    expected = diorama.render((100, 68))
    for module in (geology, shot):
        monkeypatch.setattr(module, "kernels", KERNELS[side])
    assert np.array_equal(benchmark(diorama.render, (100, 68)), expected)


@pytest.mark.parametrize("side", ["orbit", "sculpt"])
def test_frame(benchmark, side):
    label(benchmark, "diorama: a 427×240 frame of the default terrain", side)
    diorama = Diorama()

    def frame():
        if side == "sculpt":
            diorama.sculpt((40, 30, 90), 6)
        return diorama.render((427, 240))

    assert benchmark(frame).any()
