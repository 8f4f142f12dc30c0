"""The operators on images with their channels last, and rotated regions."""

import numpy as np

from .draw import Call, calls, mark, with_each


def pixels(d, *shape, dtypes=("uint8", "float32", "float64")):
    return d.real(*shape, low=0, high=255).astype(d.pick(*dtypes))


def image(d, **options):
    return pixels(d, *d.ints(2, 1, 6), d.pick(1, 3), **options)


def batched(d, x):
    return d.pick(x, np.stack([x, x[::-1]]))


@calls("_image_crop")
def _(d):
    box = dict(zip(("x", "y", "width", "height"), d.ints(2, 0, 2) + d.ints(2, 1, 3), strict=True))
    return Call([batched(d, pixels(d, *d.ints(2, 3, 7), d.pick(1, 3)))], box)


@calls("_image_resize")
def _(d):
    interp = d.int(0, 4)
    # Bytes may be off by one for the rest, and float32 is too coarse for cubic weights of 255.
    x = pixels(d, *d.ints(2, 1, 12), d.int(1, 4), dtypes=["uint8"])
    x = x if interp < 2 and d.flag() else (x / 255).astype(d.pick("float32", "float64"))
    size = {"size": d.ints(d.int(1, 2), 1, 14), "interp": interp}
    return Call([batched(d, x)], size | d.some(keep_ratio=d.flag()))


@calls("_cvimresize", misdeclared=True)
def _(d):
    size = {"w": d.int(1, 9), "h": d.int(1, 9)}
    return Call([image(d, dtypes=["uint8"])], size | d.some(interp=d.int(0, 1)))


@calls("_cvcopyMakeBorder", misdeclared=True)
def _(d):
    border = dict(zip(("top", "bot", "left", "right"), d.ints(4, 0, 7), strict=True))
    fill = d.some(type=d.pick(0, 0, 1, 2, 3, 4), value=7.7, values=(1.5, 300, -4, 9))
    return Call([pixels(d, *d.ints(3, 1, 4))], border | fill)


@calls(with_each("_image_{}", "flip_left_right flip_top_bottom"))
def _(d):
    # MXNet leaves the middle line of an odd size unwritten.
    return Call([pixels(d, 2 * d.int(1, 3), 2 * d.int(1, 3), d.pick(1, 3))])


@calls(with_each("_image_random_{}", "flip_left_right flip_top_bottom lighting"), same_values=False)
def _(d):
    return Call([image(d)])


@calls("_image_adjust_lighting")
def _(d):
    # MXNet leaves a grey image unwritten, here and for a hue.
    return Call([pixels(d, *d.ints(2, 1, 6), 3)], {"alpha": tuple(d.real(3).tolist())})


def fixed_factor(d):
    return dict.fromkeys(("min_factor", "max_factor"), d.int(0, 16) / 8)


@calls("_image_random_brightness")
def _(d):
    return Call([image(d)], fixed_factor(d))


@calls("_image_random_contrast _image_random_saturation")
def _(d):
    return Call([image(d, dtypes=["float32"]) / 255], fixed_factor(d))


mark("_image_random_saturation", same_values=False)  # MXNet's grey is 0.114 times the blue.


@calls("_image_random_hue")
def _(d):
    return Call([d.real(*d.ints(2, 1, 6), 3, low=20, high=255)], fixed_factor(d))


@calls("_image_random_color_jitter", same_values=False)
def _(d):
    names = ("brightness", "contrast", "saturation", "hue")
    return Call([image(d)], {name: d.pick(0, 0.3) for name in names})


@calls("_contrib_RROIAlign")
def _(d):
    x, scale = d.images(), d.pick(0.5, 1)
    owners = d.whole(4, 1, low=0, high=len(x) - 1)
    centres = d.real(4, 2, low=0, high=max(x.shape[2:]) / scale)
    sides = d.real(4, 2, low=0, high=sum(x.shape[2:]) / scale)
    rois = np.concatenate([owners, centres, sides, d.real(4, 1, low=-180, high=180)], -1)
    grid = {"pooled_size": d.ints(2, 1, 3), "spatial_scale": scale}
    return Call([x, rois], grid | d.some(sampling_ratio=d.int(-1, 3)))
