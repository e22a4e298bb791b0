"""The task of carrying sand into a bin."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pixelcore.api.handles.hand import Hand
from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.core.regions import Rect
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.errors import BadValueError
from pixelcore.gym.arguments import checked_render_mode
from pixelcore.gym.episodes import Observation

_WIDTH, _HEIGHT, _FLOOR = 64, 48, 44
_GOAL_WIDTH, _GOAL_HEIGHT = 16, 14
_HEAP_ROWS = 10
_SAND = _HEAP_ROWS * (_HEAP_ROWS + 1)
_ENOUGH = 0.8
_REACH, _CAPACITY, _BUDGET = 7, 48, 3
_STRIDE, _TICKS = 2, 4
_SIPHON, _POUR = 1, 2
_SCALE = 8


class MoveSand(gymnasium.Env[Observation, NDArray[np.int64]]):
    """Carry a heap of sand into a bin, a handful at a time.

    An action is left, stay or right; up, stay or down; and rest, siphon or pour. The reward is the
    change in the share of the sand that lies in the bin, and the episode ends at four fifths.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": TICKS_PER_SECOND // _TICKS}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.action_space = spaces.MultiDiscrete([3, 3, 3])
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            image=spaces.Box(0, 255, (_HEIGHT, _WIDTH, 4), np.uint8),
            state=spaces.Box(0, 1, (6,), np.float32),
        )
        self._lay_out(0, 16, 40)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        world_seed, heap, goal, mirrored, x, y = self.np_random.integers(
            [0, 11, 34, 0, 0, 0], [2**63, 21, 47, 2, _WIDTH, _FLOOR - _GOAL_HEIGHT]
        ).tolist()
        if mirrored:
            heap, goal = _WIDTH - heap, _WIDTH - _GOAL_WIDTH - goal
        self._lay_out(world_seed, heap, goal, (x, y))
        return self._observe()

    def step(
        self, action: NDArray[np.int64]
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if np.asarray(action) not in self.action_space:
            raise BadValueError(
                f"an action is three whole numbers from 0 to 2, not {checks.shown(action)}"
            )
        across, down, tool = map(int, action)
        hand, before = self._hand, self._delivered
        x, y = hand.position
        x, y = x + (across - 1) * _STRIDE, y + (down - 1) * _STRIDE
        hand.move_to(min(max(x, 0.5), _WIDTH - 0.5), min(max(y, 0.5), _FLOOR - 0.5))
        hand.siphon("cells" if tool == _SIPHON else None)
        hand.pour("sand" if tool == _POUR and hand.carried else None)
        self.world.step(_TICKS)
        observation, info = self._observe()
        return observation, (self._delivered - before) / _SAND, info["is_success"], False, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        picture = self.world.render(scale=_SCALE)[..., :3].astype(np.int16)
        rows, columns = self._goal
        box = (slice(part.start * _SCALE, part.stop * _SCALE) for part in (rows, columns))
        picture[tuple(box)] += np.array([0, 36, 12], np.int16)
        x, y = self._hand.position
        down, across = np.ogrid[: len(picture), : picture.shape[1]]
        distance = np.hypot(across - x * _SCALE, down - y * _SCALE)
        held = self._hand.carried.get("sand", 0) / _CAPACITY
        picture[distance < _SCALE * (0.3 + 1.7 * held**0.5)] = 230, 200, 130
        picture[abs(distance - 2.2 * _SCALE) < 1.5] = 255
        return picture.clip(0, 255).astype(np.uint8)

    @property
    def _hand(self) -> Hand:
        """Looked up each time, so that a copy of the environment drives its own world."""
        return self.world.hands[0]

    def _lay_out(self, seed: int, heap: int, goal: int, hand: tuple[int, int] = (0, 0)) -> None:
        self.world = world = World(_WIDTH, _HEIGHT, seed=seed, threads=1, physics=None)
        top = _FLOOR - _GOAL_HEIGHT
        world.fill(Rect(0, _FLOOR, _WIDTH, _HEIGHT - _FLOOR), "bedrock")
        for wall in (goal - 1, goal + _GOAL_WIDTH):
            world.fill(Rect(wall, top, 1, _GOAL_HEIGHT), "bedrock")
        for half in range(1, _HEAP_ROWS + 1):
            world.fill(Rect(heap - half, _FLOOR - _HEAP_ROWS + half - 1, 2 * half, 1), "sand")
        at = hand[0] + 0.5, hand[1] + 0.5
        world.add_hand(at, reach=_REACH, capacity=_CAPACITY, cell_budget=_BUDGET)
        self._goal = np.s_[top:_FLOOR, goal : goal + _GOAL_WIDTH]
        self._delivered = 0

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        cells, materials = self.world.cells.material, self.world.materials
        (x, y), carried = self._hand.position, self._hand.carried.get("sand", 0)
        image = np.zeros((_HEIGHT, _WIDTH, 4), np.uint8)
        image[..., 0] = cells == materials["sand"].id
        image[..., 1] = cells == materials["bedrock"].id
        image[self._goal][..., 2] = image[int(y), int(x), 3] = 1
        self._delivered = int(np.count_nonzero(image[self._goal][..., 0]))
        rows, columns = self._goal
        goal = (columns.start + columns.stop) / 2 / _WIDTH, (rows.start + rows.stop) / 2 / _HEIGHT
        share = self._delivered / _SAND
        state = np.array([x / _WIDTH, y / _HEIGHT, *goal, carried / _CAPACITY, share], np.float32)
        return {"image": image * np.uint8(255), "state": state}, {"is_success": share >= _ENOUGH}
