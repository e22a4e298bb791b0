"""MP4 in the form that every browser plays: H.264 in 4:2:0, with its index at the start."""

from collections.abc import Iterator
from fractions import Fraction
from importlib import import_module
from itertools import chain
from pathlib import Path

import numpy as np

from pixelcore.errors import MissingPackageError
from pixelcore.media.frames import Frame, flattened

# A player guesses the colour space of a video that does not state it, and guesses by its size.
_ENCODER_OPTIONS = {
    "crf": "16",
    "preset": "veryfast",
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
    "color_range": "tv",
}
# It keeps the usual rates exact, such as 30000/1001.
_LARGEST_DENOMINATOR = 1001


def require_encoder(target: Path) -> None:
    try:
        import_module("av")
    except ImportError as error:
        raise MissingPackageError(
            f"cannot write {target}: MP4 needs av; pip install 'pixelcore-engine[video]'"
        ) from error


def write_mp4(path: Path, frames: Iterator[Frame], fps: float) -> None:
    """It takes a path, because the index is moved to the start by opening the file again."""
    import av

    pictures = map(_with_even_sides, map(flattened, frames))
    first = next(pictures)
    rate = Fraction(fps).limit_denominator(_LARGEST_DENOMINATOR)
    # FFmpeg would take a relative path with a colon in it for a URL.
    name = str(path.absolute())
    try:
        with av.open(name, "w", "mp4", options={"movflags": "+faststart"}) as container:
            stream = container.add_stream("libx264", rate, dict(_ENCODER_OPTIONS))
            assert isinstance(stream, av.VideoStream)
            stream.height, stream.width = first.shape[:2]
            stream.pix_fmt = "yuv420p"
            for picture in chain([first], pictures):
                frame = av.VideoFrame.from_ndarray(picture, "rgba")
                container.mux(
                    stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709"))
                )
            container.mux(stream.encode())
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error


def _with_even_sides(frame: Frame) -> Frame:
    """4:2:0 stores colour for squares of four pixels, so an odd side repeats its last line."""
    height, width = frame.shape[:2]
    return np.pad(frame, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
