import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import shapewright as mx
from numpy.testing import assert_allclose, assert_array_equal

ROWS = np.arange(6, dtype="float32").reshape(2, 3)


def test_arrays_pass_to_and_from_numpy_with_no_copy():
    source = ROWS.copy()
    for array in (
        mx.nd.from_numpy(source),
        mx.nd.from_dlpack(source),
        mx.nd.from_dlpack(source.__dlpack__()),
    ):
        assert np.shares_memory(np.from_dlpack(array), source)
        assert np.shares_memory(np.asarray(array), source)
        assert not np.asarray(array).flags.writeable
        assert not np.shares_memory(array.asnumpy(), source)
        array += 1
        assert np.array_equal(array.asnumpy(), source)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="it shares no such array")
def test_a_read_only_array_stays_so():
    source = np.frombuffer(bytes(8), "float32")
    for shared in source, source.__dlpack__(max_version=(1, 0)):
        with pytest.raises(ValueError, match="read-only"):
            mx.nd.from_dlpack(shared)[0] = 1


def through_a_view(array, _):
    array[1:][0] = 9


def through_dlpack(array, _):
    mx.nd.from_dlpack(array)[1] = 9


def as_an_output(array, _):
    mx.nd.relu(mx.nd.full(3, 9), out=array[1])


def through_its_source(_, source):
    source[1] = 9


@pytest.mark.parametrize(
    "write", [through_a_view, through_dlpack, as_an_output, through_its_source]
)
def test_any_write_to_a_weight_is_seen(dense, weight, write):
    source = weight.copy()
    array = (mx.nd.from_numpy if write is through_its_source else mx.nd.array)(source)
    rows = np.tile(ROWS, (8, 1))  # Enough that the weight is packed.
    executor = dense.bind(mx.cpu(), [mx.nd.array(rows), array])
    executor.forward()
    write(array, source)
    weight[1] = 9
    assert_allclose(executor.forward()[0], rows @ weight.T, 1e-5, 1e-5)


def test_a_seed_repeats_the_draws_whatever_runs_between():
    mx.random.seed(5)
    first = [mx.nd.random.normal(shape=4).asnumpy() for _ in range(2)]
    mx.random.seed(5)
    again = [mx.nd.random.normal(shape=4).relu().asnumpy() for _ in range(2)]
    assert_array_equal(np.maximum(first, 0), again)
    assert not np.array_equal(*first)


def test_eager_calls_tell_equal_attributes_apart():
    ones = mx.nd.ones(1)
    assert [(1 / (ones * zero)).asscalar() for zero in (0.0, -0.0)] == [np.inf, -np.inf]
    assert mx.sym.relu(mx.sym.var("x")).name == "relu0"


def test_a_module_takes_any_size_and_keeps_earlier_outputs(module, weight):
    outputs = [module.predict(ROWS[:count]) for count in (1, 2, 2)] + [module.predict(-ROWS)]
    for output, rows in zip(outputs, (ROWS[:1], ROWS, ROWS, -ROWS), strict=True):
        assert_allclose(output, rows @ weight.T, 1e-5, 1e-6)
    with pytest.raises(mx.MXNetError, match="fc"):
        module.predict(np.ones((2, 5)))


def test_threads_share_operators_and_models(module, weight):
    def work(count):
        rows = np.full((count % 7 + 1, 3), count, "float32")
        output = (module.predict(rows) + 1).asnumpy()
        assert_allclose(output, rows @ weight.T + 1, 1e-5, 1e-3)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(400)))


def large_product(_=None):
    return mx.nd.dot(mx.nd.ones((300, 300)), mx.nd.ones((300, 300))).sum().asscalar()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_runs_without_its_parents_threads():
    expected = large_product()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(large_product).get(60) == expected == 300**3


def test_a_pickled_model_is_its_weights_and_little_more():
    net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=256, no_bias=True, name="fc")
    model = mx.model.FeedForward(net, arg_params={"fc_weight": mx.nd.ones((256, 256))})
    model.predict(np.ones((500, 256)))
    pickled = pickle.dumps(model)
    assert len(pickled) < 256 * 256 * 4 + 2000
    assert_array_equal(pickle.loads(pickled).predict(np.ones((1, 256))), np.full((1, 256), 256))


def test_a_stored_pickle_opens(weight):
    stored = pickle.loads((Path(__file__).parent / "stored/models-1.pickle").read_bytes())
    outputs = [
        stored["module"].predict(ROWS),
        stored["feed_forward"].predict(ROWS),
        stored["block"](mx.nd.array(ROWS)),
        stored["executor"].forward(data=ROWS)[0],
        stored["symbol"].eval(data=mx.nd.array(ROWS), fc_weight=stored["array"])[0],
    ]
    for output in outputs:
        assert_allclose(output, ROWS @ weight.T, 1e-5, 1e-6)


def test_a_failed_save_leaves_the_old_file():
    mx.nd.save("arrays", [mx.nd.ones(2)])
    with mx.np_shape():
        scalar = mx.nd.ones(())
    with pytest.raises(mx.MXNetError, match="has no axes"):
        mx.nd.save("arrays", [mx.nd.zeros(2), scalar])
    assert [path.name for path in Path().iterdir()] == ["arrays"]
    assert_array_equal(mx.nd.load("arrays")[0], [1, 1])


@pytest.mark.skipif(mx.context.num_gpus() > 0, reason="there is a GPU")
def test_asking_for_a_gpu_says_what_is_missing():
    with pytest.raises(mx.MXNetError) as raised:
        mx.nd.zeros(1, mx.gpu())
    assert raised.value.code == "no-device"


@pytest.mark.skipif(mx.context.num_gpus() == 0, reason="there is no GPU")
def test_runs_on_a_gpu(dense, weight):
    arrays = [mx.nd.array(values, mx.gpu()) for values in (ROWS, weight)]
    for output in dense.bind(mx.gpu(), arrays).forward()[0], mx.nd.dot(*arrays, transpose_b=True):
        assert output.context == mx.gpu()
        assert_allclose(output, ROWS @ weight.T, 1e-5, 1e-6)


def test_an_output_takes_the_size_that_the_values_give():
    x = mx.sym.var("x")
    executor = mx.sym.contrib.boolean_mask(x, x > 0).simple_bind(mx.cpu(), x=(3,))
    assert executor.forward(x=mx.nd.array([1, -2, 3]))[0].asnumpy().tolist() == [1, 3]
    assert executor.forward(x=mx.nd.array([0, 2, 0]))[0].asnumpy().tolist() == [2]
    rows = mx.nd.contrib.boolean_mask(mx.nd.ones((2, 4)), mx.nd.zeros(2))
    assert rows.shape == (0, 4)
