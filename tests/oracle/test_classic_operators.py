"""Values that a bound MXNet symbol cannot vouch for, held against mx.nd, NumPy or a definition."""

import colorsys
import itertools

import mxnet as mx
import numpy as np
import pytest
from calls.draw import Call, Draw
from numpy.testing import assert_allclose, assert_array_equal
from trial import Trial, mxnet_symbol

LUMA = np.float32([0.299, 0.587, 0.114])


@pytest.fixture
def d():
    return Draw(0)


@pytest.fixture
def run(cli, tmp_path):
    """Gives the outputs of a symbol over `i0`, `i1`..., in order."""

    def outputs(symbol, *arrays):
        model = tmp_path / "call-symbol.json"
        if isinstance(symbol, str):
            model.write_text(symbol)
        else:
            symbol.save(str(model))
        inputs = {f"i{i}": array for i, array in enumerate(arrays)}
        dtypes = [f"--dtype={name}={array.dtype}" for name, array in inputs.items()]
        found = cli.run(model, tmp_path, inputs, *dtypes)
        return [found[name] for name in sorted(found)]

    return outputs


@pytest.fixture
def call(run):
    return lambda op, *arrays, **given: run(mxnet_symbol(op, Call(arrays, given)), *arrays)[0]


@pytest.fixture
def repeat(run):
    """The results of many nodes that read one image."""

    def results(function, image, count=200, **attributes):
        data = mx.sym.var("i0")
        nodes = [function(data, **attributes) for _ in range(count)]
        return run(mx.sym.stack(*nodes), image)[0]

    return results


def test_copyto(call, d):
    x = d.any()
    assert_array_equal(call("_copyto", x), x)


def test_fill_element(run, d):
    arrays = d.real(4, 3), d.real(4), d.whole(4, low=0, high=2)
    # MXNet cannot make this node, so another one is renamed.
    text = mxnet_symbol("where", Call(arrays)).tojson().replace("where", "fill_element_0index")
    expected = mx.nd.fill_element_0index(*map(mx.nd.array, arrays)).asnumpy()
    assert_array_equal(run(text, *arrays)[0], expected)


@pytest.mark.parametrize("equal_nan", [False, True])
@pytest.mark.parametrize(
    "pair", [(1, 1.1), (1.1, 1), (1, 1), (np.nan, np.nan), (np.inf, np.inf), (1, np.inf)]
)
def test_allclose(call, pair, equal_nan):
    a, b = (np.float32([[2, number]]) for number in pair)
    tolerances = {"rtol": 0.085, "atol": 0.01, "equal_nan": equal_nan}
    ours = call("_contrib_allclose", a, b, **tolerances)
    assert ours.dtype == np.uint8
    assert ours.tolist() == [np.allclose(a, b, **tolerances)]


@pytest.mark.parametrize("coordinates", [1, 2, 3])
def test_scatters(call, d, coordinates):
    x = d.real(3, 4, 2)
    indices = np.stack([d.whole(2, 3, low=-n, high=n - 1) for n in x.shape[:coordinates]])
    places = tuple(indices.astype(int))
    updates, zeros, kept = d.real(*x[places].shape), np.zeros_like(x), x.copy()
    zeros[places] = kept[places] = updates
    assert_array_equal(call("scatter_nd", updates, indices, shape=x.shape), zeros)
    assert_array_equal(call("_scatter_set_nd", x, updates, indices, shape=x.shape), kept)


@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3)])
def test_assignment_to_scalars_and_empty_ranges(call, d, shape):
    x = d.real(*shape)
    ranges = {"begin": (1,) * x.ndim, "end": (1,) * x.ndim}
    with mx.np_shape():
        nothing = d.real(*(0,) * x.ndim)
        assert_array_equal(call("_npi_slice_assign", x, nothing, **ranges), x if shape else nothing)
        assert_array_equal(call("_npi_slice_assign_scalar", x, **ranges), x if shape else 0)


def test_multicast_refuses_a_third_input_that_would_widen_the_first_two(cli, tmp_path):
    inputs = [np.ones(2, dtype) for dtype in ("float16", "float16", "float32")]
    assert Trial(cli, tmp_path, "amp_multicast", Call(inputs, {"num_outputs": 3})).tensors() is None


def test_unravel_keeps_the_axes_of_its_input(call, d):
    flat = d.whole(2, 3, low=0, high=59).astype("int64")
    expected = np.unravel_index(flat, (3, 4, 5))
    assert_array_equal(call("_unravel_index", flat, shape=(3, 4, 5)), expected)


def test_histogram_counts_the_last_edge_and_no_nan(call):
    x, edges = np.float32([0, 1, 1, 3, 3, np.nan, 4, -1, np.inf]), np.float32([0, 1, 2, 3])
    expected = np.histogram(x[np.isfinite(x)], edges)[0]
    assert_array_equal(call("_histogram", x, edges), expected)
    assert_array_equal(call("_histogram", x, bin_cnt=3, range=(0, 3)), expected)


@pytest.mark.parametrize("kernel", [(3,), (2, 1, 3)])
def test_patches_on_one_and_three_axes(call, d, kernel):
    axes = len(kernel)
    window = {"kernel": kernel, "stride": (2,) * axes, "pad": (1,) * axes}
    x, weight = d.real(2, 3, *(5,) * axes), d.real(4, 3, *kernel)
    convolved = mx.nd.Convolution(
        mx.nd.array(x), mx.nd.array(weight), num_filter=4, no_bias=True, **window
    )
    columns = call("im2col", x, **window)
    assert_allclose(weight.reshape(4, -1) @ columns, convolved.reshape(2, 4, -1).asnumpy(), 0, 1e-4)
    other = d.real(*columns.shape)
    image = call("col2im", other, output_size=x.shape[2:], **window)
    assert_allclose(np.vdot(image, x), np.vdot(other, columns), 1e-4)  # It is the adjoint.


@pytest.mark.parametrize("length", [1, 7, 1000])
def test_fourier_transforms(call, d, length):
    x, pairs = d.real(2, length), d.real(2, 1, 2, 2 * length)
    assert_allclose(call("_contrib_fft", x).view("complex64"), np.fft.fft(x), 0, 1e-3)
    expected = np.fft.ifft(pairs.view("complex64")).real * length
    assert_allclose(call("_contrib_ifft", pairs), expected, 0, 1e-3)


def test_count_sketch(call, d):
    x, h, s = d.real(2, 1, 3, 9), d.whole(1, 9, low=0), np.sign(d.real(1, 9))
    expected = (x * s) @ np.eye(4)[h[0].astype(int)]
    assert_allclose(call("_contrib_count_sketch", x, h, s, out_dim=4), expected, 0, 1e-5)


@pytest.mark.parametrize("interp", range(5))
@pytest.mark.parametrize("size", [(224, 150), (35, 49), (49, 35), (130, 20)])
def test_resized_bytes(call, d, size, interp):
    x = d.whole(70, 98, 3, low=0, high=255).astype("uint8")
    theirs = mx.nd.image.resize(mx.nd.array(x, dtype="uint8"), size, interp=interp).asnumpy()
    ours = call("_image_resize", x, size=size, interp=interp)
    assert np.abs(ours.astype(int) - theirs).max() <= (interp > 1)


@pytest.mark.parametrize(("name", "axis"), [("flip_top_bottom", 0), ("flip_left_right", 1)])
def test_flips_of_odd_sizes(call, repeat, d, name, axis):
    x = d.real(3, 5, 3)
    flipped = np.flip(x, axis)
    assert_array_equal(call(f"_image_{name}", x), flipped)
    results = repeat(getattr(mx.sym.image, f"random_{name}"), x)
    kept, turned = ((results == each).all((1, 2, 3)).sum() for each in (x, flipped))
    assert kept + turned == len(results)
    assert min(kept, turned) > 60


def test_saturation_mixes_with_the_grey(call, d):
    x = d.real(3, 4, 3, low=0, high=255)
    ours = call("_image_random_saturation", x, min_factor=0.25, max_factor=0.25)
    assert_allclose(ours, 0.25 * x + 0.75 * (x @ LUMA)[..., None], 1e-5)


def test_hue_of_bytes(call):
    x = np.uint8(list(itertools.product([0, 90, 255], repeat=3)))
    colours = (colorsys.rgb_to_hls(*pixel) for pixel in x / 255)
    expected = 255 * np.array([colorsys.hls_to_rgb(hue + 0.3, *rest) for hue, *rest in colours])
    ours = call("_image_random_hue", x[None], min_factor=0.3, max_factor=0.3)
    assert_allclose(ours[0], expected, 0, 1.001)


def test_grey_images_have_no_colour_to_change(call, d):
    x = d.whole(3, 4, 1, low=0, high=255).astype("uint8")
    for op in ("_image_random_hue", "_image_random_saturation"):
        assert_array_equal(call(op, x, min_factor=0.2, max_factor=0.4), x)
    assert_array_equal(call("_image_adjust_lighting", x, alpha=(1, 1, 1)), x)


@pytest.mark.parametrize(
    ("name", "attributes"),
    [
        ("random_lighting", {"alpha_std": 0.2}),
        ("random_brightness", {"min_factor": 0.5, "max_factor": 2}),
        ("random_color_jitter", {"brightness": 0.3, "contrast": 0.5, "saturation": 0, "hue": 0.2}),
    ],
)
def test_random_colours_have_mxnets_moments(repeat, name, attributes):
    x = np.float32([[[200, 100, 50], [20, 60, 140]]])
    mx.random.seed(0)
    draw = getattr(mx.nd.image, name)
    theirs = np.stack([draw(mx.nd.array(x), **attributes).asnumpy() for _ in range(2000)])
    ours = repeat(getattr(mx.sym.image, name), x, 400, **attributes)
    assert np.all(np.abs(ours.mean(0) - theirs.mean(0)) < 0.3 * theirs.std(0))
    assert_allclose(ours.std(0), theirs.std(0), 0.25)


def test_unique_zipfian_has_mxnets_distribution(run):
    attributes = {"range_max": 9, "shape": (1000, 5)}  # MXNet skips rows past 1024.
    mx.random.seed(0)
    theirs = [x.asnumpy() for x in mx.nd._internal._sample_unique_zipfian(**attributes)]
    ours = run(mx.sym._internal._sample_unique_zipfian(**attributes))
    assert all(len(set(row) & set(range(9))) == 5 for row in ours[0])
    for mine, expected in zip(ours, theirs, strict=True):
        assert np.all(np.abs(mine.mean(0) - expected.mean(0)) < 0.25 * expected.std(0))
        assert_allclose(mine.std(0), expected.std(0), 0.25)


def test_a_rotated_region_too_long_for_its_samples_is_nan(call, d):
    rois = np.float32([[0, 2, 2, 8, 3, 30], [0, 2, 2, 9, 3, 30]])
    ours = call("_contrib_RROIAlign", d.real(1, 1, 4, 4), rois, pooled_size=(2, 2), spatial_scale=1)
    assert np.isfinite(ours[0]).all()
    assert np.isnan(ours[1]).all()
