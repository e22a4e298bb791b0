import struct
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import png
import pytest
from PIL import Image

from pixelcore import PixelcoreError
from pixelcore.media.images import is_mask, read_heights, read_rgba

pytestmark = pytest.mark.filterwarnings("error")

RGBA = np.random.default_rng(0).integers(0, 256, (6, 9, 4), np.uint8)


def write_png(path, samples, depth, **options):
    height, width, channels = samples.shape
    writer = png.Writer(
        width, height, greyscale=channels < 3, alpha=channels in (2, 4), bitdepth=depth, **options
    )
    with path.open("wb") as file:
        writer.write(file, samples.reshape(height, -1).tolist())


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize(
    ("channels", "depth"),
    [(1, 1), (1, 2), (1, 4), *((c, d) for c in (1, 2, 3, 4) for d in (8, 16))],
)
def test_every_png_depth_keeps_its_colours_key_and_heights(tmp_path, channels, depth, interlace):
    full, path = 2**depth - 1, tmp_path / "é b.PNG"
    samples = np.random.default_rng(depth).integers(0, full + 1, (7, 9, channels))
    samples[0, 0], samples[0, 1] = full - 1 or 1, full if depth > 1 else 0
    if channels in (1, 3):
        key = tuple(samples[0, 0].tolist())
        write_png(path, samples, depth, interlace=interlace, transparent=key)
        alpha = (samples != key).any(axis=2) * full
    else:
        write_png(path, samples, depth, interlace=interlace)
        alpha = samples[..., -1]
    colour = samples[..., [0, 0, 0] if channels < 3 else [0, 1, 2]]
    expected = np.dstack([colour, alpha])
    expected = expected >> 8 if depth == 16 else expected * (255 // full)
    with Image.open(path) as image:
        for source in (path, str(path), image, image):
            assert (read_rgba(source) == expected).all()
        loaded = read_rgba(image.copy())
        assert (loaded[..., :3] == expected[..., :3]).all()
        # Loading forgets the depth at which a transparent colour was given.
        forgets = (channels, depth) in ((1, 1), (1, 2), (1, 4), (3, 16))
        alpha = np.asarray(image.convert("RGBA") if forgets else expected)[..., 3]
        assert (loaded[..., 3] == alpha).all()
    assert np.allclose(read_heights(path), colour @ [0.299, 0.587, 0.114] / full, 0, 1e-12)


@pytest.mark.parametrize("suffix", ["png", "gif", "webp", "tga", "tiff", "bmp"])
def test_indexed_and_true_colour_files_read_alike(tmp_path, suffix):
    indices = np.arange(54, dtype=np.uint8).reshape(6, 9) % 3
    colours = np.array([[0, 0, 0, 0], [200, 30, 40, 255], [1, 2, 3, 255]], np.uint8)
    image, path = Image.fromarray(colours[indices]), tmp_path / f"sprite.{suffix}"
    if suffix in ("png", "gif", "bmp"):
        image = Image.fromarray(indices)
        image.putpalette(colours[:, :3].tobytes())
        image.info["transparency"] = 0
    image.save(path, lossless=True, exact=True)
    if suffix == "bmp":
        colours[0, 3] = 255
    assert (read_rgba(path) == colours[indices]).all()


@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
def test_a_jpeg_is_turned_upright(tmp_path, mode):
    image = Image.new("RGB", (32, 16), (250, 10, 10))
    image.paste((10, 10, 250), (16, 0, 32, 16))
    exif = Image.Exif()
    exif[0x0112] = 6
    image.convert(mode).save(tmp_path / "photo.jpg", exif=exif, quality=95)
    rgba = read_rgba(tmp_path / "photo.jpg")
    assert rgba.shape == (32, 16, 4)
    assert np.allclose(rgba[[2, 29], 8], [[250, 10, 10, 255], [10, 10, 250, 255]], atol=4)


@pytest.mark.parametrize(
    "array",
    [
        RGBA,
        RGBA.tolist(),
        np.asfortranarray(RGBA),
        RGBA[::-1].copy()[::-1],
        *(RGBA.astype(dtype) for dtype in (np.int64, np.uint16, ">i4", np.float32)),
        (RGBA * np.uint16(257)).astype(">u2"),
        RGBA / 255,
        (RGBA / 255).astype(np.float16),
    ],
)
def test_arrays_of_any_dtype_and_layout_read_alike(array):
    rgba = read_rgba(array)
    assert rgba.dtype == np.uint8 and rgba.flags.c_contiguous and (rgba == RGBA).all()
    assert not np.shares_memory(rgba, array) and not is_mask(array)


def test_masks_have_a_shape_but_no_colours():
    mask = RGBA[..., 0] > 127
    for source in (mask, mask.astype(int), mask.astype(float), mask.tolist()):
        assert is_mask(source)
        assert (read_rgba(source)[..., 3] == mask * 255).all()
    grey = RGBA[..., 0]
    assert not is_mask(grey) and not is_mask(Image.fromarray(mask))
    assert (read_rgba(grey) == np.dstack([grey, grey, grey, np.full_like(grey, 255)])).all()
    assert (read_heights(grey) == read_heights(read_rgba(grey))).all()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "must be a file path, a Pillow image or an array"),
        ([[1, 2], [3]], "must be a file path, a Pillow image or an array"),
        (np.zeros((4, 4, 5)), "must have the shape"),
        (np.zeros((0, 4)), "is empty"),
        (Image.new("RGB", (0, 0)), "is empty"),
        (np.full((2, 2), np.nan), "not finite"),
        (np.full((2, 2, 3), 300), "from 300 to 300"),
        (np.full((2, 2, 3), 1.2), "from 1.2 to 1.2"),
        (np.broadcast_to(True, (10**6, 10**6)), "the limit is 768"),
    ],
)
def test_bad_arrays_are_refused(source, message):
    with pytest.raises(PixelcoreError, match=f"sprite .*{message}"):
        read_rgba(source, max_side=768, name="sprite")


def test_each_kind_of_bad_file_has_its_own_message(tmp_path):
    path = tmp_path / "bad.png"
    with pytest.raises(FileNotFoundError, match=r"bad\.png does not exist"):
        read_rgba(path)
    with pytest.raises(OSError, match="is a folder"):
        read_rgba(tmp_path)
    Image.fromarray(RGBA).save(path)
    good = path.read_bytes()

    def claiming(side):
        header = b"IHDR" + struct.pack(">II", side, side) + good[24:29]
        return good[:12] + header + struct.pack(">I", zlib.crc32(header)) + good[33:]

    for data, message in [
        (b"", "is an empty file"),
        (b"some words", "is not an image"),
        (good[:20], "is .*damaged"),
        (good[:100], "is damaged"),
        (good[:100] + b"?" + good[101:], "is damaged"),
        (claiming(9_000), "is 9000×9000; the limit"),
        (claiming(10_000), "is too large; the limit"),
        (claiming(100_000), "is too large; the limit"),
    ]:
        path.write_bytes(data)
        with pytest.raises(PixelcoreError, match=rf"bad\.png {message}"):
            read_rgba(path)


@pytest.mark.parametrize(
    ("dtype", "low", "high", "black", "white"),
    [
        (np.int32, 0, 60_000, 0, 65_535),
        (np.int32, 0, 200_000, 0, 200_000),
        (np.int32, -(2**31), 2**31 - 1, -(2**31), 2**31 - 1),
        (np.int32, -400, 8_000, -400, 65_535),
        (np.float32, 0, 0.5, 0, 1),
        (np.float32, 0, 1.5, 0, 1.5),
        (np.float32, -1, 1, -1, 1),
        (np.float32, 0, 200, 0, 255),
        (np.float32, -400, 8_848, -400, 8_848),
    ],
)
def test_a_32_bit_image_keeps_its_range(tmp_path, dtype, low, high, black, white):
    ramp = np.linspace(low, high, 32).astype(dtype)[None]
    expected = (ramp.astype(float) - black) / (white - black)
    image = Image.fromarray(ramp)
    image.save(tmp_path / "ramp.tif")
    for source in (image, tmp_path / "ramp.tif"):
        assert read_heights(source) == pytest.approx(expected)
        assert read_rgba(source)[..., 0] == pytest.approx(expected * 255, abs=1)


def test_an_unsigned_32_bit_tiff_does_not_wrap(tmp_path):
    ramp, path = np.linspace(0, 2**32 - 1, 32).astype(np.uint32)[None], tmp_path / "ramp.tif"
    Image.fromarray(ramp.view(np.int32)).save(path)
    # Pillow writes only signed samples, so the tag for their format is changed afterwards.
    signed, unsigned = (struct.pack("<HHII", 339, 3, 1, code) for code in (2, 1))
    path.write_bytes(path.read_bytes().replace(signed, unsigned))
    assert read_heights(path) == pytest.approx(ramp / (2**32 - 1))


def test_a_float_image_with_a_hole_is_refused():
    with pytest.raises(PixelcoreError, match="not finite"):
        read_heights(Image.fromarray(np.array([[300, np.nan]], np.float32)))


def test_reading_in_threads_never_touches_the_warning_filters(tmp_path, monkeypatch):
    Image.fromarray(RGBA).save(tmp_path / "sprite.png")
    before, during, open_image = list(warnings.filters), [], Image.open

    def watched(*arguments, **options):
        during.append(list(warnings.filters))
        return open_image(*arguments, **options)

    monkeypatch.setattr(Image, "open", watched)
    with ThreadPoolExecutor(4) as pool:
        assert (np.array(list(pool.map(read_rgba, [tmp_path / "sprite.png"] * 20))) == RGBA).all()
    assert during and all(filters == before for filters in [*during, warnings.filters])
