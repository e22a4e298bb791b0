"""Any argument to any public call either works, or raises our error and changes nothing."""

import inspect
from fractions import Fraction

import numpy as np
import pytest
import shapely
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import pixelcore as pc
from pixelcore.diorama import Diorama

ODD_VALUES = [
    *(
        None,
        True,
        "",
        "x" * 5000,
        "\0",
        "é;--",
        b"sand",
        object(),
        lambda *_: None,
        1j,
        Fraction(1, 3),
    ),
    *(0, -1, 1, 0.5, 1e-300, -(2**30), 2**30 + 1, 2**63, 10**400, 1e308, np.nan, -np.inf),
    *(np.uint8(3), np.float16(2), np.array(2.0), [], {}, {"a": None}, {3: 3}, [[1], [1, 2]]),
    *((0, 0), (1,), (1, 2, 3), (np.nan, 0), (2**30, -(2**30)), (1e-320, 0), ("a", "b"), (1e300, 1)),
    *(np.zeros((0, 0)), np.ones((3, 3), bool), np.full((2, 2), np.nan), np.ones((2, 2, 9))),
    *(pc.Rect(0, 0, 0, 0), pc.Rect(-(2**30), -(2**30), 2**31, 2**31), pc.Circle(2**30, 0, 2**31)),
    *(pc.Line(-(2**30), 3, 2**30, 9), shapely.Polygon(), shapely.Point(np.inf, 0)),
]
# With these, a huge value is a fair request for a long wait.
DURATIONS = {"ticks", "seconds"}


def populated():
    world = pc.World(48, 48, history=5)
    world.fill(pc.Rect(0, 40, 48, 8), "sand")
    body = world.spawn(np.ones((6, 6), bool), (20, 30))
    hand = world.add_hand((20, 28))
    store = world.add_storehouse(pc.Rect(30, 30, 10, 10))
    joint = world.join(world.spawn(np.ones((3, 3), bool), (9, 9)), None, pc.Hinge((9, 9)))
    character = world.add_character((40, 20), (4, 6))
    world.step(2)
    handles = {"body": body, "hand": hand, "store": store, "joint": joint, "character": character}
    return {"world": world, **handles}


def sensible(name, things):
    """A value that works, so that the odd one gets past the other checks."""
    by_kind = {
        pc.Rect(2, 2, 9, 9): "region rect",
        (9, 9): "at start end starts ends aim point impulse center position velocity",
        "sand": "material resource",
        3: "x y z radius amount count rate celsius angle spin speed max_active_items",
        1: "ticks tick id seed",
        0.1: "seconds",
        "out.gif": "path",
        things["body"]: "body a",
        None: "b motor sprite",
        pc.Body: "cls",
        pc.Rope((20, 30), (20, 20)): "kind",
        things["store"]: "store",
    }
    known = {word: value for value, words in by_kind.items() for word in words.split()}
    arrays = dict.fromkeys(("ids", "image", "source"), np.ones((3, 3), bool))
    others = {"contents": {"wood": 3}, "data": {}, "snapshot": None, "kinematic": True}
    return {**known, **arrays, **others, "kinds": "splash"}[name]


def public_calls():
    kinds = {
        "world": pc.World,
        "body": pc.Body,
        "hand": pc.Hand,
        "store": pc.Store,
        "joint": pc.Joint,
        "character": pc.Character,
    }
    for owner, kind in kinds.items():
        for name, member in inspect.getmembers_static(kind):
            settable = isinstance(member, property) and member.fset
            takes_arguments = (
                inspect.isfunction(member) and len(inspect.signature(member).parameters) > 1
            )
            if not name.startswith("_") and (settable or takes_arguments):
                yield owner, name


def attempt(function, arguments):
    """Says whether the call was refused. Any other error is a failure of the test."""
    try:
        function(**arguments)
    except pc.PixelcoreError as error:
        assert isinstance(error, ValueError | TypeError | KeyError | OSError)
        assert 0 < len(str(error)) < 2000
        return True
    return False


def bound(things, owner, name):
    if isinstance(inspect.getattr_static(things[owner], name), property):
        return lambda **value: setattr(things[owner], name, value[name]), {name: True}
    function = getattr(things[owner], name)
    parameters = inspect.signature(function).parameters.values()
    if name == "watch":
        return lambda kinds: function(kinds), {"kinds": True}
    return function, {p.name: p.default is p.empty for p in parameters}


def check(things, function, required, odd_arguments):
    arguments = {key: sensible(key, things) for key, needed in required.items() if needed}
    for key, value in odd_arguments.items():
        if key not in DURATIONS or not isinstance(value, int | float) or not 10 < value < np.inf:
            arguments[key] = value
    before = things["world"].checksum()
    if attempt(function, arguments):
        assert things["world"].checksum() == before, arguments
    things["world"].step(2)
    things["world"].render()


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("owner", "name"), list(public_calls()))
@settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
def test_a_call_works_or_is_refused_without_a_trace(owner, name, data):
    function, required = bound(things := populated(), owner, name)
    keys = st.sampled_from(list(required))
    values = st.sampled_from(ODD_VALUES) | st.floats() | st.tuples(st.floats(), st.floats())
    odd_arguments = data.draw(st.dictionaries(keys, values, min_size=1, max_size=2))
    check(things, function, required, odd_arguments)


@pytest.mark.parametrize(
    ("name", "key"),
    [("fill", "only"), ("raycast", "ignore"), ("raycasts", "ignore"), ("render", "lights")],
)
def test_an_argument_that_lists_things_takes_any_odd_value(name, key):
    function, required = bound(things := populated(), "world", name)
    arguments = {each: sensible(each, things) for each, needed in required.items() if needed}
    refused = [attempt(function, arguments | {key: value}) for value in ODD_VALUES]
    assert any(refused)


CONSTRUCTORS = {
    pc.World: {"width": 8, "height": 8},
    pc.World.infinite: {"window": (128, 128)},
    pc.World.open: {"path": "saved.pxw"},
    pc.World.open_copy: {"path": "saved.pxw"},
    pc.Rect: {"x": 0, "y": 0, "width": 1, "height": 1},
    pc.Circle: {"x": 0, "y": 0, "radius": 1},
    pc.Line: {"x0": 0, "y0": 0, "x1": 1, "y1": 1},
    pc.Hinge: {"at": (0, 0)},
    pc.Slider: {"at": (0, 0), "axis": (1, 0)},
    pc.Wheel: {"at": (0, 0)},
    pc.Spring: {"at": (0, 0), "to": (1, 1)},
    pc.Rope: {"at": (0, 0), "to": (1, 1)},
    pc.Weld: {"at": (0, 0)},
    pc.Light: {"x": 0, "y": 0, "radius": 1},
    pc.Motor: {"speed": 1},
    pc.Materials.load: {"path": "empty.toml"},
    pc.Materials.default().add_reaction: {"between": ["ice", "ash"], "into": ["*", "air"]},
    Diorama: {"size": (4, 4, 4)},
}


@pytest.mark.parametrize("make", CONSTRUCTORS, ids=lambda make: make.__qualname__)
def test_a_constructor_works_or_is_refused(make, tmp_path):
    (tmp_path / "empty.toml").touch()
    pc.World(8, 8).save("saved.pxw")
    assert not attempt(make, CONSTRUCTORS[make])
    for name in inspect.signature(make).parameters:
        refused = [attempt(make, CONSTRUCTORS[make] | {name: value}) for value in ODD_VALUES]
        assert any(refused), name
