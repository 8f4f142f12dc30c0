"""Images as (height, width, channels) arrays. Reading them needs Pillow."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray as Numpy

from . import _disk
from ._absent import members_of
from .base import MXNetError
from .ndarray.functions import array
from .ndarray.ndarray import NDArray

__getattr__ = members_of(__name__)
__path__: list[str] = []  # In MXNet it is a package, whose module of the same name can be imported.

_NEAREST, _LINEAR, _CUBIC, _AREA, _LANCZOS, _BY_SIZE = 0, 1, 2, 3, 4, 9


def imdecode(buf: Any, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None) -> NDArray:
    """uint8, turned as its EXIF data says: grey for a `flag` of 0, and BGR without `to_rgb`."""
    from PIL import Image, ImageOps

    encoded = buf if isinstance(buf, bytes | bytearray) else np.asarray(buf, np.uint8).tobytes()
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded)))
        if image.mode.startswith("I"):  # 16 bits, which Pillow would clip.
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        pixels = np.atleast_3d(np.asarray(image.convert("RGB" if flag else "L")))
    except OSError as error:
        raise MXNetError(f"this is no image that can be read: {error}") from error
    decoded = array(pixels if to_rgb else pixels[..., ::-1], dtype=np.uint8)
    return decoded if out is None else decoded.copyto(out)


def imread(
    filename: _disk.Path, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None
) -> NDArray:
    with _disk.reading(filename) as file:
        return imdecode(file.read(), flag, to_rgb, out)


def _cubic(distance: Numpy[Any]) -> Any:
    near = (1.25 * distance - 2.25) * distance**2 + 1
    return np.where(distance <= 1, near, -0.75 * (distance - 1) * (distance - 2) ** 2)


# Each kernel's reach, and its weight at a distance.
_KERNELS: dict[int, tuple[int, Callable[[Numpy[Any]], Numpy[Any]]]] = {
    _LINEAR: (1, lambda distance: 1 - distance),
    _CUBIC: (2, _cubic),
    _LANCZOS: (4, lambda distance: np.sinc(distance) * np.sinc(distance / 4)),
}


def _taps(old: int, new: int, interp: int) -> tuple[Numpy[Any], Numpy[Any]]:
    """For each new pixel of an axis, the old ones that it reads and their weights."""
    step = old / new
    starts = np.arange(new)[:, None] * step
    if interp == _NEAREST:
        return np.floor(np.arange(new)[:, None] * (1 / (new / old))), np.ones((new, 1))
    if interp == _AREA:
        sources = np.floor(starts) + np.arange(np.ceil(step) + 1)
        return sources, np.maximum(
            np.minimum(sources + 1, starts + step) - np.maximum(sources, starts), 0
        )
    reach, kernel = _KERNELS[interp]
    centres = starts + (step - 1) / 2
    sources = np.floor(centres) + np.arange(1 - reach, reach + 1)
    return sources, kernel(np.abs(sources - centres))


def imresize(
    src: NDArray, w: int, h: int, interp: int = _LINEAR, out: NDArray | None = None
) -> NDArray:
    """Samples as OpenCV does, and so as MXNet's models were trained; Pillow would also blur.

    `interp` is 0 for nearest, 1 linear, 2 cubic, 3 by area and 4 Lanczos."""
    if src.ndim != 3 or min(w, h, src.size) < 1 or interp not in range(5):
        raise MXNetError(
            f"cannot resize an image of the shape {src.shape} to {w}x{h} with interp={interp}"
        )
    pixels = np.asarray(src)
    exact = np.promote_types(pixels.dtype, np.float32)
    for axis, new in enumerate((h, w)):
        sources, weights = _taps(src.shape[axis], new, interp)
        shares = (
            (weights / weights.sum(1, keepdims=True))
            .astype(exact)
            .T.reshape(-1, new, *[1] * (2 - axis))
        )
        taken = (pixels.take(tap, axis, mode="clip") for tap in sources.T.astype(np.intp))
        pixels = np.asarray(sum(tap * share for tap, share in zip(taken, shares, strict=True)))
    if np.issubdtype(src.dtype, np.integer):
        pixels = np.rint(pixels).clip(np.iinfo(src.dtype).min, np.iinfo(src.dtype).max)
    resized = array(pixels, src.context, src.dtype)
    return resized if out is None else resized.copyto(out)


def _resized(src: NDArray, w: int, h: int, interp: int) -> NDArray:
    if interp == _BY_SIZE:
        height, width, _ = src.shape
        interp = (
            _CUBIC if h > height and w > width else _AREA if h < height and w < width else _LINEAR
        )
    return imresize(src, w, h, interp)


def resize_short(src: NDArray, size: int, interp: int = _CUBIC) -> NDArray:
    """Scales the image so that its shorter side is `size`."""
    height, width, _ = src.shape
    shorter = min(height, width)
    return _resized(src, size * width // shorter, size * height // shorter, interp)


def fixed_crop(
    src: NDArray,
    x0: int,
    y0: int,
    w: int,
    h: int,
    size: tuple[int, int] | None = None,
    interp: int = _CUBIC,
) -> NDArray:
    cropped = src[y0 : y0 + h, x0 : x0 + w]
    return cropped if size is None or tuple(size) == (w, h) else _resized(cropped, *size, interp)


def copyMakeBorder(
    src: NDArray, top: int, bot: int, left: int, right: int, type: int = 0, values: Any = 0
) -> NDArray:
    """`type` is OpenCV's: 0 for `values`, 1 to repeat, 2 mirror, 3 wrap, 4 mirror at the edge."""
    if src.ndim != 3 or min(top, bot, left, right) < 0 or type not in range(5):
        raise MXNetError(f"cannot give that border to an image of the shape {src.shape}")
    widths = (top, bot), (left, right), (0, 0)
    mode: Any = ("constant", "edge", "symmetric", "wrap", "reflect")[type]
    pixels = np.pad(np.asarray(src), widths, mode)
    if type == 0:
        # As in OpenCV, the channels past those given get 0.
        given = np.ravel(values)[: src.shape[2]]
        pixels[..., : len(given)] = given
        pixels[top : top + src.shape[0], left : left + src.shape[1]] = np.asarray(src)
    return array(pixels, src.context, src.dtype)


def scale_down(src_size: tuple[int, int], size: tuple[int, int]) -> tuple[int, int]:
    """The largest (width, height) of the proportions of `size` within both."""
    w: float = size[0]
    h: float = size[1]
    if h > src_size[1]:
        w, h = w * src_size[1] / h, src_size[1]
    if w > src_size[0]:
        w, h = src_size[0], h * src_size[0] / w
    return int(w), int(h)


def center_crop(
    src: NDArray, size: tuple[int, int], interp: int = _CUBIC
) -> tuple[NDArray, tuple[int, int, int, int]]:
    """The middle of the image at this (width, height), and where that was."""
    height, width, _ = src.shape
    w, h = scale_down((width, height), size)
    box = (width - w) // 2, (height - h) // 2, w, h
    return fixed_crop(src, *box, size, interp), box


def color_normalize(src: NDArray, mean: NDArray | None, std: NDArray | None = None) -> NDArray:
    """In place."""
    if mean is not None:
        src -= mean
    if std is not None:
        src /= std
    return src
