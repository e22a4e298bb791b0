"""Makes the manual's pictures. `make gallery` runs it, and needs Xvfb."""

import os
import runpy
import sys
from pathlib import Path

import gymnasium
import numpy as np
from PIL import Image

import pixelcore as pc
from pixelcore import scenes
from pixelcore.media.writing import write_animation
from pixelcore.viewer import blank
from pixelcore.viewer.app import App
from pixelcore.viewer.launch import open_window

HERE = Path(__file__).parent
FPS = 20
MAX_BYTES = 3_600_000
# The second at which each scene looks its best.
MOMENTS = {
    "campfire": 5,
    "dam": 3,
    "volcano": 14,
    "demolition": 3,
    "acid_lab": 3,
    "hourglass": 6,
    "steam_engine": 6,
    "caves": 1,
    "machines": 6,
    "watermill": 7,
    "garden": 6,
    "circuits": 3.8,
}


def gorge() -> None:
    world, moon = scenes.load("gorge"), pc.Light(160, 40, 260, "#8ca0c4")

    def picture():
        return world.render(pc.Rect(0, 16, 352, 204), scale=2, ambient=0.45, lights=[moon])

    def frames():
        shown = picture()
        for _ in range(7 * FPS):
            yield shown
            world.step(60 // FPS)
            # Changes in the light that are too slight to see would take much of the file.
            latest = picture()
            changed = abs(latest.astype(int) - shown).max(axis=2, keepdims=True) > 7
            shown = np.where(changed, latest, shown)

    write_animation(HERE / "gorge.gif", frames(), fps=FPS)


def game() -> None:
    cave = runpy.run_path(str(HERE.parents[1] / "examples/cave_game.py"))
    playing = cave["Game"](Path("unused.pxw"))
    playing.hero.position = 268, 290
    for _ in range(70):
        playing.update(cave["Controls"](spray=True, aim=-0.3))
    pixels = playing.picture(np.empty((cave["HEIGHT"], cave["WIDTH"], 4), np.uint8))
    Image.fromarray(pixels[..., :3].repeat(2, 0).repeat(2, 1)).save(
        HERE / "game.png", optimize=True
    )


def contact_sheet() -> None:
    stills = []
    for name, second in MOMENTS.items():
        world = scenes.load(name)
        world.step(round(second * 60))
        corner = (-176, -70) if name == "caves" else (0, 0)
        stills.append(np.pad(world.render(pc.Rect(*corner, 352, 224)), ((2,), (2,), (0,))))
    sheet = np.vstack([np.hstack(stills[n : n + 4]) for n in range(0, len(stills), 4)])
    # Six bits for each colour look the same, and keep the file small.
    Image.fromarray(sheet[..., :3] & 0xFC).save(HERE / "scenes.png", optimize=True)


def hollow(*caverns: tuple[int, int, int]) -> pc.World:
    world = pc.World(240, 144, physics=None)
    world.fill(world.window, "stone")
    for cavern in caverns:
        world.fill(pc.Circle(*cavern), "air")
    world.fill(pc.Rect(0, 120, 240, 24), "stone")
    return world


def light() -> None:
    cave = hollow((50, 84, 42), (100, 70, 56), (142, 92, 34), (210, 96, 22))
    cave.fill(pc.Rect(116, 88, 10, 32), "brick")
    cave.fill(pc.Line(70, 18, 74, 52, 7), "stone")
    cave.fill(pc.Circle(36, 106, 12), "sand")
    lake = hollow((60, 76, 52), (120, 64, 58), (180, 80, 50))
    lake.fill(pc.Rect(40, 116, 160, 16), "lava")
    lake.fill(pc.Rect(84, 76, 60, 8), "brick")
    lake.fill(pc.Rect(110, 76, 8, 60), "brick")
    pool = hollow((70, 70, 62), (170, 70, 62))
    pool.fill(pc.Rect(14, 60, 212, 60), "water")
    pool.fill(pc.Rect(110, 90, 12, 30), "stone")
    cave.step(90)
    pool.step(90)
    lamps = {cave: [pc.Light(88, 84, 130, "#ffc080")], lake: [], pool: [pc.Light(76, 100, 130)]}
    pairs = [
        np.vstack((world.render(), world.render(ambient=0.08, lights=lights)))
        for world, lights in lamps.items()
    ]
    Image.fromarray(np.hstack(pairs)[..., :3]).save(HERE / "light.png", optimize=True)


def backgrounds() -> None:
    world, view = scenes.load("campfire", seed=3), pc.Rect(80, 66, 170, 134)
    world.step(300)
    rows, columns = np.indices((134, 170))
    checks = np.where((rows // 10 + columns // 10) % 2, 200, 150)
    stills = [world.render(view, background=behind) for behind in ("#7ab8e8", checks)]
    Image.fromarray(np.hstack(stills)[..., :3]).save(HERE / "backgrounds.png", optimize=True)


def smoke():
    rows = []
    for fluids in ("simple", "dynamic"):
        world = pc.World(170, 220, fluids=fluids)
        world.fill(pc.Rect(0, 216, 170, 4), "bedrock")
        world.emit(pc.Rect(73, 210, 24, 6), "fire", rate=1500)
        world.emit(pc.Rect(77, 196, 16, 4), "smoke", rate=700)
        frames = [(world.step(ticks), world.render())[1] for ticks in (60, 70, 70, 200, 200)]
        rows.append(np.hstack(frames)[..., :3])
    Image.fromarray(np.vstack(rows)).quantize(96).save(HERE / "smoke.png", optimize=True)


def build_a_playground(user) -> None:
    """Paints it all with the mouse and the keys, as a user would."""
    user.type(" /brick\nbb")
    user.drag((0, 208), (351, 223))
    user.drag((98, 160), (103, 207))
    user.drag((206, 160), (211, 207))
    user.drag((250, 56), (351, 63))
    user.type("/mud\n")
    user.drag((0, 198), (97, 207))
    user.type("/water\n")
    user.drag((104, 168), (205, 207))
    user.type("/wood\nbbb[")
    user.drag((155, 112), (155, 188))
    user.drag((117, 150), (193, 150))
    user.type("o")
    user.click(155, 130)
    user.type("jj")
    user.click(155, 150)
    user.type("/seed\nbbb[[[")
    for x in (22, 66):
        user.click(x, 196)
    user.type(" ")
    user.frames(420)
    user.type(" 7")
    user.click(318, 112)
    user.type("jj")
    user.drag((318, 104), (290, 61))
    user.type("c ")
    user.click(240, 190)
    user.type("/sand\n]]]")
    user.point(130, 40)
    user.do("mousedown", 1)
    user.frames(60)
    user.do("mouseup", 1)
    user.point(186, 176)


def tasks() -> None:
    """Each after a few steps of play."""
    plays = {
        "PushSand": [(1, 1)] * 3 + [(2, 2)] * 7,
        "Demolish": [(1, 13, 14), (2, 8, 8), (2, 9, 8)] + [(0, 0, 0)] * 20,
        "BuildChannel": [(1, 27, 0), (1, 20, 4), (1, 15, 8)] + [(0, 0, 0)] * 60,
    }
    frames = []
    for task, actions in plays.items():
        env = gymnasium.make(f"pixelcore.gym:pixelcore/{task}-v0", render_mode="rgb_array")
        env.reset(seed=0)
        for action in actions:
            env.step(action)
        frames.append(np.pad(env.render()[::2, ::2], ((0, 0), (2, 2), (0, 0))))
    Image.fromarray(np.hstack(frames)).save(HERE / "tasks.png", optimize=True)


def viewer() -> None:
    sys.path.insert(0, str(HERE.parent.parent / "tests"))
    from viewer.desktop import User, x_server

    with x_server() as display:
        os.environ["DISPLAY"] = display
        window = open_window(App(blank.canvas(blank.SIZE, None), blank.NAME))
        user = User(display, window)
        build_a_playground(user)
        window.app.stage.notice_seconds = 0
        user.frames()
        screen = user.screen()
        # A palette by area would spend its colours on the sky, and leave none for the swatches.
        colours, counts = np.unique(screen.reshape(-1, 3), axis=0, return_counts=True)
        palette = Image.fromarray(colours.repeat(np.cbrt(counts).astype(int), 0)[None]).quantize()
        picture = Image.fromarray(screen).quantize(palette=palette, dither=Image.Dither.NONE)
        picture.save(HERE / "viewer.png", optimize=True)
        window.native.close()


if __name__ == "__main__":
    gorge()
    game()
    contact_sheet()
    light()
    backgrounds()
    smoke()
    tasks()
    viewer()
    total = sum(path.stat().st_size for path in HERE.iterdir() if path.suffix in (".gif", ".png"))
    if total > MAX_BYTES:
        sys.exit(f"the pictures take {total:,} bytes, and should stay under {MAX_BYTES:,}")
