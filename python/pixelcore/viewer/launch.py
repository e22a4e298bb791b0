"""Opens the window, or says in one line why there can be none."""

from typing import TYPE_CHECKING

from pixelcore.api.world import World
from pixelcore.diorama import Diorama
from pixelcore.errors import NoDisplayError
from pixelcore.viewer.app import App
from pixelcore.viewer.materials.watching import MaterialsFile

if TYPE_CHECKING:
    from pixelcore.viewer.window import Window


def show(subject: World | Diorama, name: str, materials: MaterialsFile | None = None) -> None:
    open_window(App(subject, name, materials)).run()


def open_window(app: App) -> "Window":
    try:
        from pixelcore.viewer.window import Window

        return Window(app)
    # What pyglet raises depends on the platform and on what is missing, and shares no base class.
    except Exception as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise NoDisplayError(
            f"the viewer needs a display with OpenGL 3.3 ({cause});"
            " `pixelcore run SCENE -o FILE.gif` works without one"
        ) from error
