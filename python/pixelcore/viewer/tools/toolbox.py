"""All the tools. It gives the pointer's gestures to the one that is chosen."""

from functools import partial
from typing import NamedTuple

from pixelcore.viewer.drawing import Shape
from pixelcore.viewer.materials.picker import Picker
from pixelcore.viewer.mode import RIGHT, Control
from pixelcore.viewer.panel import Section, choices, note
from pixelcore.viewer.sandbox import Sandbox
from pixelcore.viewer.tools.bodies import Loosen, PlaceBody
from pixelcore.viewer.tools.brush import Brush
from pixelcore.viewer.tools.forces import Blast, Cool, Heat, Ignite, Wind
from pixelcore.viewer.tools.hand import HandTool
from pixelcore.viewer.tools.joining import Join
from pixelcore.viewer.tools.painting import Erase, FreehandErase, Paint
from pixelcore.viewer.tools.tool import Tool
from pixelcore.viewer.tools.walking import Walk


class _Gesture(NamedTuple):
    """The mouse button that is down, and the tool that it drives."""

    button: str
    tool: Tool


class Toolbox:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self.brush = sandbox, Brush()
        self.picker = Picker(sandbox, self._choose_material)
        shared = sandbox, self.brush
        self._paint, self._erase, self._join = Paint(*shared), Erase(*shared), Join(*shared)
        self.hand, self.walk = HandTool(*shared), Walk(*shared)
        self._freehand_erase = FreehandErase(*shared)
        self._tools: list[Tool] = [
            self._paint,
            self._erase,
            *(kind(*shared) for kind in (Heat, Cool, Ignite, Blast, PlaceBody)),
            self.hand,
            Wind(*shared),
            Loosen(*shared),
            self._join,
            self.walk,
        ]
        self.chosen: Tool = self.hand if sandbox.world.hands else self._paint
        self._gesture: _Gesture | None = None

    def press(self, button: str) -> None:
        if (button == RIGHT and self.chosen.press_right()) or self._gesture:
            return
        tool = self.chosen
        if button == RIGHT:
            tool = self._erase if isinstance(tool, Paint) else self._freehand_erase
        tool.press()
        self._gesture = _Gesture(button, tool)

    def drag(self) -> None:
        if self._gesture:
            self._gesture.tool.drag()

    def hold(self, *, time_passes: bool) -> None:
        if self._gesture:
            self._gesture.tool.hold(time_passes=time_passes)

    def release(self, button: str) -> None:
        if self._gesture and self._gesture.button == button:
            tool, self._gesture = self._gesture.tool, None
            tool.release()

    def cancel(self) -> bool:
        """Says whether a gesture was under way."""
        gesture, self._gesture = self._gesture, None
        for tool in (*self._tools, self._freehand_erase):
            tool.cancel()
        return gesture is not None

    def before_tick(self) -> None:
        for tool in self._tools:
            tool.before_tick(chosen=tool is self.chosen)

    def controls(self) -> list[Control]:
        brush = self.brush
        keys = {tool.key: partial(self._choose_by_key, tool) for tool in self._tools}
        digits = {key: action for key, action in keys.items() if key.isdigit()}
        sizes = {"bracketleft": partial(brush.resize, -1), "bracketright": partial(brush.resize, 1)}
        return [
            Control("Left drag", "use the tool"),
            Control("Right drag", "erase"),
            Control("1 to 9", "the first nine tools", digits),
            Control("O", "loosen a painted shape into a body", {"o": keys["o"]}),
            Control("J", "join; again for the next kind of joint", {"j": keys["j"]}),
            Control("C", "drop in a character", {"c": keys["c"]}),
            Control("B", "brush, line, box, fill", {"b": self._next_shape}),
            Control("Hold Shift", "a straight line, a hollow box"),
            Control("K", "paint only on air", {"k": brush.toggle_sparing}),
            Control("[ ] or Ctrl+wheel", "brush size", sizes),
            Control("/ or Ctrl+F", "search", dict.fromkeys(("/", "ctrl+f"), self._search)),
            Control("I", "pick the material under the pointer", {"i": self._pick}),
            Control("Drop a PNG", "make it a body"),
        ]

    def sections(self) -> list[Section]:
        options = ((each.label, each, f"{each.key.upper()}: {each.hint}") for each in self._tools)
        tools = choices(self, "chosen", *options)
        said = self.chosen.note()
        if self._sandbox.stage.field is self.picker.field and (marked := self.picker.marked):
            said = f"{marked.label}: {marked.description}"
        sections = [Section("", 4, tools, 24, fixed=True), note(said, fixed=True)]
        sections += self.chosen.sections()
        if isinstance(self.chosen, Paint | Heat | Ignite | Blast | Wind):
            painted = self.brush.material_in(self._sandbox.world.materials).name
            sections += self.picker.sections(painted if self.chosen is self._paint else None)
        return sections

    def shapes(self) -> list[Shape]:
        return (self._gesture.tool if self._gesture else self.chosen).shapes()

    def _choose_by_key(self, tool: Tool) -> None:
        if tool is self.chosen is self._join:
            self._join.next_kind()
        self.chosen = tool

    def _choose_material(self, name: str) -> None:
        if name == "air":
            self.chosen = self._erase
        else:
            self.chosen, self.brush.material = self._paint, name

    def _next_shape(self) -> None:
        if isinstance(self.chosen, Paint):
            self.brush.next_shape()
        else:
            self.chosen = self._paint

    def _search(self) -> None:
        self.chosen = self._paint
        self.picker.field.clear()
        self.picker.start_search()

    def _pick(self) -> None:
        if cell := self._sandbox.pointed_cell:
            world = self._sandbox.world
            self._choose_material(world.materials[world.read(cell).item()].name)
