"""NumPy-form operators as Gluon exports them, and against NumPy where MXNet is wrong."""

import mxnet as mx
import numpy as np
import pytest


@pytest.fixture(autouse=True)
def numpy_mode():
    with mx.np_shape(True), mx.util.np_array(True):
        yield


class MaskedStatistics(mx.gluon.HybridBlock):
    def hybrid_forward(self, f, x):
        mask = x > 0.25
        mean = f.np.sum(x * mask, axis=-1, keepdims=True) / (mask.sum(axis=-1, keepdims=True) + 1)
        scaled = (x - mean) / f.np.sqrt(f.np.var(x, axis=1, keepdims=True) + 1e-5)
        kept = f.np.where(mask, 2**scaled, -1) * f.np.hanning(4) + f.np.arange(4)
        return f.np.max(kept, axis=0) - f.np.argmax(x) / 2 + f.np.std(kept)


def test_gluon_export_gives_the_same_values(cli, tmp_path):
    x = np.random.default_rng(0).normal(size=(2, 3, 4)).astype("float32")
    block = MaskedStatistics()
    block.hybridize()
    expected = block(mx.np.array(x)).asnumpy()
    block.export(str(tmp_path / "block"))
    [ours] = cli.run(tmp_path / "block-symbol.json", tmp_path, {"data": x}).values()
    assert ours.dtype == expected.dtype
    np.testing.assert_allclose(ours, expected, 1e-5, 1e-5)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ["sum", "prod", "mean", "var"])
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_reductions_of_empty_data_are_numpys(cli, tmp_path, name, axis):
    x, model = np.zeros((2, 0), "float32"), tmp_path / "call-symbol.json"
    getattr(mx.sym.np, name)(mx.sym.var("x").as_np_ndarray(), axis=axis).save(str(model))
    [ours] = cli.run(model, tmp_path, {"x": x}).values()
    np.testing.assert_array_equal(ours, getattr(np, name)(x, axis=axis))
    assert ours.shape == x.sum(axis).shape
