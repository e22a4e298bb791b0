import pickle

import pixelcore as pc


def test_drawing_a_copy_does_not_compare_its_materials_again_and_again(monkeypatch):
    world = pc.World(32, 32)
    copies = [pickle.loads(pickle.dumps(world)) for _ in range(2)]
    for each in (world, *copies, *copies):
        each.render(ambient=0.2)
    comparisons = []
    monkeypatch.setattr(pc.Material, "__eq__", lambda *pair: comparisons.append(pair) or True)
    for each in copies:
        each.render(ambient=0.2)
    assert comparisons == []


def test_sets_that_were_compared_with_others_still_differ():
    default = pc.Materials.default()
    same, other = default.add("sand"), default.add("sand", repose=30)
    assert [same == default, other == default, other == same] * 2 == [True, False, False] * 2
