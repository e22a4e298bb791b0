"""The tool that drops in a character. The keys go on steering it while other tools are in use."""

import math
from functools import cache

from pixelcore.api.handles.character import Character
from pixelcore.viewer.drawing import ACCENT, Picture, Shape, ring
from pixelcore.viewer.mode import DIRECTION_KEYS, Control
from pixelcore.viewer.panel import Button, Section, note
from pixelcore.viewer.tools import figure
from pixelcore.viewer.tools.tool import Tool

_WALKING_SPEED, _JUMPING_SPEED, _SWIMMING_SPEED = 70, 150, 70
_CELLS_PER_STRIDE = 6
# With more than this share of it under water it swims, and with less it can leap out.
_DEEP = 0.95
# A jump that is asked for just before landing waits this many ticks for the ground.
_JUMP_PATIENCE = 6


class Walk(Tool):
    label, key = "Walker", "c"
    hint = "Click to drop in a character, or on one to take it over. A right click removes one"
    # The speed that the world was last given, if that is known.
    _speed: float | None = None
    _jump_ticks = 0
    _facing = 1

    @property
    def player(self) -> Character | None:
        """The one that the keys steer. Saves, undo and rewinds know which it is."""
        wanted = self._sandbox.settings.get("player")
        characters = self._sandbox.world.characters if wanted else ()
        return next((each for each in characters if each.id == wanted and each.loaded), None)

    def press(self) -> None:
        with self._sandbox.editing() as world:
            character = self._pointed() or world.add_character(
                self._camera.pointed, sprite=figure.pose(figure.STANDING, 1)
            )
            self.let_go()
            self._sandbox.change_settings(player=character.id)
        self._stage.say("A and D or the arrows walk, and W or Up jumps. Esc lets go")

    def press_right(self) -> bool:
        if character := self._pointed():
            with self._sandbox.editing():
                character.remove()
        return character is not None

    def cancel(self) -> None:
        self._speed, self._jump_ticks = None, 0

    def let_go(self) -> bool:
        """Gives the keys back to the camera, and says whether they were steering."""
        if player := self.player:
            player.walk(0)
            self._sandbox.change_settings(player=None)
            self.cancel()
        return player is not None

    def before_tick(self, *, chosen: bool) -> None:
        if not (player := self.player):
            return
        across, down = self._stage.direction
        if (speed := across * _WALKING_SPEED) != self._speed:
            self._speed = speed
            player.walk(speed)
        if (down < 0 or self._jump_ticks) and (player.on_ground or player.submerged):
            player.jump(_SWIMMING_SPEED if player.submerged > _DEEP else _JUMPING_SPEED)
            self._jump_ticks = 0
        self._jump_ticks = max(self._jump_ticks - 1, 0)
        self._facing = across or self._facing
        self._sandbox.edited |= bool(across or down)
        self._pose(player)

    def controls(self) -> list[Control]:
        # A tap may come and go between two ticks.
        jumps = dict.fromkeys(DIRECTION_KEYS["up"], self._ask_for_jump)
        return [
            Control("A, D, arrows", "walk, with any tool in hand"),
            Control("W, Up", "jump, or swim", jumps),
            Control("Esc", "let go, so that the keys pan again"),
        ]

    def sections(self) -> list[Section]:
        about = note(
            "A and D or the arrows walk. W or Up jumps and swims. They work with any tool."
        )
        if not self.player:
            return [about]
        let_go = Button("Let go", self.let_go, hint="Esc: the keys move the camera again")
        return [about, Section("", 1, [let_go])]

    def shapes(self) -> list[Shape]:
        if not (character := self._pointed()):
            return self._ghost(_ghost())
        rect, camera = character.rect, self._camera
        radius = (math.hypot(rect.width, rect.height) / 2 + 1) * camera.zoom
        return [ring(*camera.on_screen(*character.position), radius, self._stage.scale, ACCENT)]

    def _ask_for_jump(self) -> None:
        self._jump_ticks = _JUMP_PATIENCE * bool(self.player)

    def _pointed(self) -> Character | None:
        x, y = self._camera.pointed
        for character in self._sandbox.world.characters if self._stage.pointed_at else ():
            rect = character.rect
            if 0 <= x - rect.x < rect.width and 0 <= y - rect.y < rect.height:
                return character
        return None

    def _pose(self, player: Character) -> None:
        """A character that a program has dressed keeps its own sprite."""
        if player.sprite is not None and not figure.is_a_pose(player.sprite):
            return
        if not player.on_ground:
            legs = figure.STRIDING
        elif self._speed:
            is_odd = player.position[0] // _CELLS_PER_STRIDE % 2
            legs = figure.STRIDING if is_odd else figure.PASSING
        else:
            legs = figure.STANDING
        player.sprite = figure.pose(legs, self._facing)


@cache
def _ghost() -> Picture:
    return Picture(figure.pose(figure.STANDING, 1))
