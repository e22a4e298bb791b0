"""Checks what users give to the environments of a task."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pixelcore.core import checks
from pixelcore.errors import BadTypeError, BadValueError


def checked_render_mode(mode: Any) -> str | None:
    return None if mode is None else checks.choice("render_mode", mode, ("rgb_array",))


def checked_step_limit(steps: Any) -> float:
    """To Gymnasium, both None and -1 stand for no limit."""
    if steps is None or (isinstance(steps, int) and steps == -1):
        return np.inf
    return checks.integer("max_episode_steps", steps, 1)


def checked_seed(seed: Any) -> int | None:
    return None if seed is None else checks.integer("seed", seed, 0)


def checked_seeds(seed: Any, count: int) -> list[int | None]:
    """One seed stands for itself and those after it."""
    if isinstance(seed, list | tuple | range) or np.ndim(seed):
        if len(seed) != count:
            raise BadValueError(f"seed must have {count} entries, one for each, not {len(seed)}")
        return [checked_seed(each) for each in seed]
    first = checked_seed(seed)
    return [None] * count if first is None else list(range(first, first + count))


def checked_reset_mask(options: Any, count: int) -> NDArray[np.bool_]:
    if options is not None and not isinstance(options, dict):
        raise BadTypeError(f"options must be a dict, not {checks.shown(options)}")
    if not options or "reset_mask" not in options:
        return np.ones(count, np.bool_)
    mask = _array("reset_mask", options["reset_mask"], (count,))
    if mask.dtype != np.bool_:
        raise BadTypeError(f"reset_mask must hold booleans, not {mask.dtype}")
    return mask.copy()


def checked_actions(name: str, value: Any, space: Any, rows: tuple[int, ...]) -> NDArray[Any]:
    """A copy. `rows` is the shape in front of that of one action. A Box clips its actions."""
    actions = _array(name, value, (*rows, *space.shape))
    if actions.dtype.kind not in "biuf":
        raise BadTypeError(f"{name} must hold numbers, not {checks.shown(value)}")
    if isinstance(space, spaces.Box):
        _require(name, actions, np.isfinite(actions), "finite numbers")
        clipped: NDArray[Any] = actions.clip(space.low, space.high).astype(space.dtype)
        return clipped
    sizes = space.n if isinstance(space, spaces.Discrete) else space.nvec
    allowed = (actions >= space.start) & (actions < space.start + sizes)
    if actions.dtype.kind == "f":
        allowed &= actions == np.floor(actions)
    _require(name, actions, allowed, space)
    return actions.astype(np.int64)


def _array(name: str, value: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:
        raise BadValueError(f"{name} must have the shape {shape}, and is ragged") from None
    if array.shape != shape:
        raise BadValueError(f"{name} must have the shape {shape}, not {array.shape}")
    return array


def _require(name: str, actions: NDArray[Any], allowed: NDArray[np.bool_], what: object) -> None:
    if not allowed.all():
        at = np.unravel_index(allowed.argmin(), allowed.shape)
        place = "".join(f"[{index}]" for index in at)
        raise BadValueError(f"{name}{place} is {actions[at]}, which is outside {what}")
