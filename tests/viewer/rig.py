"""Gives the viewer the events that a window would, with no window."""

import pixelcore as pc
from pixelcore.viewer.app import App

FLOOR = 70


def app_on(subject, materials=None, name="test"):
    app = App(subject, name, materials)
    app.frame(0)
    return app


def floored(**options):
    world = pc.World(120, 80, **options)
    world.fill(pc.Rect(0, FLOOR, 120, 10), "stone")
    return world


def frames(app, count):
    for _ in range(count):
        app.frame(1 / 60)


def tap(app, *keys):
    for key in keys:
        app.key_down(key)
        app.key_up(key)
        app.frame(0)


def hold_key(app, key, count):
    app.key_down(key)
    frames(app, count)
    app.key_up(key)


def type_in(app, text):
    """Each letter comes as a key and as text, as it does from a window."""
    for letter in text:
        key = {" ": "space", "\n": "enter", "/": "slash", ".": "period"}.get(letter, letter.lower())
        app.key_down(key)
        app.type(letter)
        app.key_up(key)
    app.frame(0)


def point(app, x, y):
    """At the middle of a cell."""
    app.point(*app.mode.camera.on_screen(x + 0.5, y + 0.5))


def hold(app, x, y, count=1, button="left"):
    point(app, x, y)
    app.press(button)
    frames(app, count)
    app.release(button)


def drag(app, start, *rest, button="left"):
    point(app, *start)
    app.press(button)
    for place in rest:
        point(app, *place)
        frames(app, 1)
    app.release(button)


def labels(app):
    return [button.label for button, _ in app.chrome.buttons()]


def point_at_button(app, label):
    area = next(area for button, area in app.chrome.buttons() if button.label == label)
    app.point(area.x + 4, area.y + 4)


def click(app, label):
    point_at_button(app, label)
    app.press("left")
    app.release("left")
    app.frame(0)
