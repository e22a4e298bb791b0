"""A line of text that the user types. While one has the keyboard, keys are not commands."""

from collections.abc import Callable

from pixelcore.viewer.panel import Button

_LONGEST = 64


class Field:
    """Enter calls `accept`, and the arrow keys call `move` with -1 or 1."""

    def __init__(
        self, prompt: str, accept: Callable[[], None], move: Callable[[int], None] = lambda _: None
    ) -> None:
        self._prompt, self.accept, self.move = prompt, accept, move
        self.text = ""

    def add(self, typed: str) -> None:
        self.text = (self.text + "".join(filter(str.isprintable, typed)))[:_LONGEST]

    def rub_out(self) -> None:
        self.text = self.text[:-1]

    def clear(self) -> None:
        self.text = ""

    def button(
        self, focus: Callable[[], None], is_typing: bool, hint: str, span: int = 1
    ) -> Button:
        return Button(self.text, focus, is_typing, hint=hint, span=span, prompt=self._prompt)
