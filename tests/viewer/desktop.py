"""A private X server, and a user who sits at it."""

import os
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

PATIENCE = 30


@contextmanager
def x_server(*options):
    """Gives the name of a new display, which the server itself chooses among the free ones."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x900x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def xdotool(display, *words):
    command, environment = ["xdotool", *map(str, words)], {**os.environ, "DISPLAY": display}
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True, timeout=PATIENCE
    )
    return done.stdout.strip()


def wait_for(condition, meanwhile=lambda: time.sleep(0.05)):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        meanwhile()


class User:
    """Sends real events to a window in this process. Frames pass only when it says so."""

    def __init__(self, display, window, size=None):
        self.display, self.window, self.app = display, window, window.app
        self.id = window.native._window
        if size:
            self.do("windowsize", self.id, *size)
        self.do("windowmove", self.id, 0, 0, "windowfocus", self.id)
        self.frames()

    def do(self, *words):
        from pyglet.libs.x11 import xlib

        xdotool(self.display, *words)
        # A round trip brings in every event that the server has made so far.
        xlib.XSync(self.window.native._x_display, False)
        self.window.native.dispatch_events()

    def frames(self, count=1):
        """Only the last is put on the screen."""
        for _ in range(count - 1):
            self.app.mode.advance(1 / 60)
        self.window.frame(1 / 60)

    def key(self, name):
        self.do("key", "--delay", 0, name)
        self.frames()

    def type(self, text):
        self.do("type", "--delay", 0, text)
        self.frames()

    def hold(self, name, frames):
        self.do("keydown", name)
        self.frames(frames)
        self.do("keyup", name)

    def point(self, x, y):
        """At a point of the world."""
        self.do("mousemove", *map(int, self.app.mode.camera.on_screen(x, y)))

    def click(self, x, y, button=1):
        self.point(x, y)
        self.frames(5)
        self.do("click", "--delay", 0, button)
        self.frames(2)

    def drag(self, *points, button=1):
        self.point(*points[0])
        self.do("mousedown", button)
        for point in points[1:]:
            self.point(*point)
            self.frames()
        self.do("mouseup", button)
        self.frames()

    def choose(self, label):
        (area,) = (area for button, area in self.app.chrome.buttons() if button.label == label)
        self.do("mousemove", int(area.x + 8), int(area.y + 8), "click", "--delay", 0, 1)
        self.frames()

    def screen(self):
        from pyglet import gl

        gl.glFinish()
        box = 0, 0, *self.window.native.get_framebuffer_size()
        return np.asarray(ImageGrab.grab(box, xdisplay=self.display))

    def colour_at(self, x, y):
        column, row = map(int, self.app.mode.camera.on_screen(x + 0.5, y + 0.5))
        return self.screen()[row, column].astype(int)
