"""Meshing a diorama beside VTK, and drawing one, each on one thread."""

import numpy as np
import pytest
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

from pixelcore.diorama import TOP, Diorama
from pixelcore.diorama.mesh import Mesh
from pixelcore.diorama.pillars import PatchCache, choose_levels


def mesher(terrain):
    """All that `Diorama.mesh` does with nothing cached."""

    def mesh():
        levels = choose_levels(terrain.size, None)
        return Mesh(PatchCache(terrain._volume).patches(levels), levels, terrain._geology)

    assert np.array_equal(mesh().faces, terrain.mesh().faces)
    return mesh


def flying_edges(terrain):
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

    assert mesh() == pytest.approx((terrain.mesh().parts == TOP).sum(), rel=0.01)
    return mesh


def test_making_a_terrain(table):
    note = "Sampling the field, and then meshing it"
    work = "A new terrain of 128³ with caves"
    table.time(work, lambda: lambda: Diorama((127, 127, 127), seed=1).mesh(), calls=2, notes=note)


def test_meshing(table):
    terrain = Diorama((127, 127, 127), seed=1)
    sides = {"pixelcore": lambda: mesher(terrain), "VTK": lambda: flying_edges(terrain)}
    notes = {"pixelcore": "Top, walls and floor, welded", "VTK": "Flying Edges, of the top only"}
    table.time("Meshing alone", sides, calls=12, turn=4, notes=notes)


def test_sculpting(table):
    def make():
        diorama, places = Diorama(), iter(range(20, 100, 3))

        def sculpt_and_render():
            diorama.sculpt((next(places), 30, 90), 6)
            diorama.render((427, 240))

        diorama.render((427, 240))
        return sculpt_and_render

    table.time("`sculpt` and a picture of 427×240", make, calls=20)
