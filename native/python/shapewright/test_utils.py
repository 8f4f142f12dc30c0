"""MXNet's helpers for tests, as far as they need no gradients, sparse storage or downloads."""

import functools
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

import shapewright as mx  # noqa: F401  Tests count on `import *` for it.

from . import context as _context
from ._absent import members_of
from .base import NotSupported
from .context import Context, current_context
from .ndarray.functions import array
from .ndarray.ndarray import NDArray
from .symbol.symbol import Shape, Symbol
from .util import use_np as use_np

__getattr__ = members_of(__name__)
# By name too, so that `import *` brings them.
check_numeric_gradient = __getattr__("check_numeric_gradient")
check_symbolic_backward = __getattr__("check_symbolic_backward")
numeric_grad = __getattr__("numeric_grad")
rand_sparse_ndarray = __getattr__("rand_sparse_ndarray")

# Relative and absolute. Other dtypes compare exactly.
_TOLERANCES = {"float16": (1e-2, 1e-1), "float32": (1e-4, 1e-3), "float64": (1e-5, 1e-20)}

default_context = current_context


def set_default_context(ctx: Context) -> None:
    Context.default_ctx = ctx


def default_dtype() -> Any:
    return np.float32


def list_gpus() -> range:
    return range(_context.num_gpus())


def rand_shape_nd(num_dim: int, dim: int = 10, allow_zero_size: bool = False) -> Shape:
    return tuple(np.random.randint(int(not allow_zero_size), dim + 1, num_dim).tolist())


def rand_shape_2d(dim0: int = 10, dim1: int = 10, allow_zero_size: bool = False) -> Shape:
    return rand_shape_nd(1, dim0, allow_zero_size) + rand_shape_nd(1, dim1, allow_zero_size)


def rand_shape_3d(
    dim0: int = 10, dim1: int = 10, dim2: int = 10, allow_zero_size: bool = False
) -> Shape:
    return rand_shape_2d(dim0, dim1, allow_zero_size) + rand_shape_nd(1, dim2, allow_zero_size)


def random_arrays(*shapes: Shape) -> Any:
    """NumPy arrays of normal draws: one, or a list."""
    arrays = [np.array(np.random.randn(*shape), np.float32) for shape in shapes]
    return arrays[0] if len(arrays) == 1 else arrays


def rand_ndarray(
    shape: Shape,
    stype: str = "default",
    density: float | None = None,
    dtype: Any = None,
    modifier_func: object = None,
    shuffle_csr_indices: bool = False,
    distribution: object = None,
    ctx: Context | None = None,
) -> NDArray:
    if stype != "default":
        raise NotSupported.of("sparse storage")
    return array(random_arrays(shape), ctx, dtype)


def np_reduce(dat: Any, axis: Any, keepdims: bool, numpy_reduce_func: Callable[..., Any]) -> Any:
    """Reduces one axis after the other."""
    axes = range(dat.ndim) if axis is None else sorted(np.atleast_1d(axis) % dat.ndim)
    for each in reversed(axes):
        dat = numpy_reduce_func(dat, axis=each)
    return np.expand_dims(dat, tuple(axes)) if keepdims else dat


def same(a: Any, b: Any) -> bool:
    return bool(np.array_equal(a, b))


def same_array(array1: NDArray, array2: NDArray) -> bool:
    """Whether they are the same elements in memory."""
    return same(array1, array2) and bool(np.shares_memory(array1._data, array2._data))


def get_tols(x: Any, y: Any, rtol: Any, atol: Any) -> tuple[float, float]:
    """Each may be a number, a dict by dtype, or None for what suits the coarser of the arrays."""

    def chosen(given: Any, which: int) -> float:
        if given is not None and not isinstance(given, Mapping):
            return float(given)
        dtypes = np.asarray(x).dtype, np.asarray(y).dtype
        return max(
            float((given or {}).get(dtype, _TOLERANCES.get(dtype.name, (0, 0))[which]))
            for dtype in dtypes
        )

    return chosen(rtol, 0), chosen(atol, 1)


def _paired(a: Any, b: Any, use_broadcast: bool) -> Sequence[Any]:
    if not use_broadcast and np.shape(a) != np.shape(b):
        raise AssertionError(f"the shapes {np.shape(a)} and {np.shape(b)} differ")
    return np.broadcast_arrays(np.asarray(a), np.asarray(b))


def almost_equal(
    a: Any,
    b: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    use_broadcast: bool = True,
) -> bool:
    a, b = _paired(a, b, use_broadcast)
    return bool(np.allclose(a, b, *get_tols(0.0, 0.0, rtol, atol), equal_nan=equal_nan))


def assert_almost_equal(
    a: Any,
    b: Any,
    rtol: Any = None,
    atol: Any = None,
    names: tuple[str, str] = ("a", "b"),
    equal_nan: bool = False,
    use_broadcast: bool = True,
    mismatches: object = None,
) -> None:
    a, b = _paired(a, b, use_broadcast)
    rtol, atol = get_tols(a, b, rtol, atol)
    np.testing.assert_allclose(a, b, rtol, atol, equal_nan, err_msg=" against ".join(names))


def assert_allclose(
    a: Any, b: Any, rtol: float = 1e-7, atol: float = 0, equal_nan: bool = True
) -> None:
    assert_almost_equal(a, b, rtol, atol, equal_nan=equal_nan)


def assert_exception(
    f: Callable[..., object], exception_type: type[BaseException], *args: Any, **kwargs: Any
) -> None:
    try:
        f(*args, **kwargs)
    except exception_type:
        return
    raise AssertionError(f"{exception_type} was not raised")


def retry(n: int) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """Lets a test fail its assertions up to `n - 1` times."""

    def decorate(test: Callable[..., Any]) -> Callable[..., None]:
        @functools.wraps(test)
        def attempts(*args: Any, **kwargs: Any) -> None:
            for _ in range(n - 1):
                try:
                    test(*args, **kwargs)
                    return
                except AssertionError:
                    pass
            test(*args, **kwargs)

        return attempts

    return decorate


def set_env_var(key: str, val: str, default_val: str = "") -> str:
    """Gives what it was."""
    before = os.environ.get(key, default_val)
    os.environ[key] = val
    return before


@contextmanager
def environment(*args: Any) -> Iterator[None]:
    """Sets variables for a block: a name and a value, or a dict. None unsets one."""

    def apply(values: Mapping[str, str | None]) -> None:
        for name, value in values.items():
            os.environ.pop(name, None)
            if value is not None:
                os.environ[name] = value

    wanted = args[0] if len(args) == 1 else dict([args])
    before = {name: os.environ.get(name) for name in wanted}
    try:
        apply(wanted)
        yield
    finally:
        apply(before)


@contextmanager
def discard_stderr() -> Iterator[None]:
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        sys.stderr.flush()
        os.dup2(kept, 2)
        os.close(kept)


def simple_forward(
    sym: Symbol, ctx: Context | None = None, is_train: bool = False, **inputs: Any
) -> Any:
    """From NumPy arrays to one, or to a list of them."""
    arrays = {name: array(value) for name, value in inputs.items()}
    outputs = [x.asnumpy() for x in sym.bind(ctx or current_context(), arrays).forward(is_train)]
    return outputs[0] if len(outputs) == 1 else outputs


def _by_name(names: list[str], values: Any) -> dict[str, Any]:
    return dict(values if isinstance(values, Mapping) else zip(names, values, strict=False))


def check_symbolic_forward(
    sym: Symbol,
    location: Any,
    expected: Any,
    rtol: Any = None,
    atol: Any = None,
    aux_states: Any = None,
    ctx: Context | None = None,
    equal_nan: bool = False,
    dtype: Any = np.float32,
) -> list[NDArray]:
    """Asserts the outputs at these inputs, and gives them. Each comes as a list or a dict."""

    def arrays(names: list[str], values: Any) -> dict[str, NDArray]:
        return {
            name: value
            if isinstance(value, NDArray)
            else array(value, ctx, value.dtype if dtype == "asnumpy" else dtype)
            for name, value in _by_name(names, values or ()).items()
        }

    bound = sym.bind(
        ctx or current_context(),
        arrays(sym.list_arguments(), location),
        aux_states=arrays(sym.list_auxiliary_states(), aux_states),
    )
    names = sym.list_outputs()
    wanted = [expected[name] for name in names] if isinstance(expected, Mapping) else expected
    for name, value, output in zip(names, wanted, bound.forward(), strict=False):
        assert_almost_equal(value, output, rtol, atol, ("the expected", name), equal_nan)
    return bound.outputs


def check_consistency(
    sym: Symbol | Sequence[Symbol],
    ctx_list: Sequence[dict[str, Any]],
    scale: float = 1.0,
    grad_req: object = "write",
    arg_params: Mapping[str, Any] | None = None,
    aux_params: Mapping[str, Any] | None = None,
    rtol: Any = None,
    atol: Any = None,
    raise_on_err: bool = True,
    ground_truth: Mapping[str, Any] | None = None,
    equal_nan: bool = False,
    use_uniform: bool = False,
    rand_type: Any = np.float64,
) -> Mapping[str, Any]:
    """Asserts equal outputs for each symbol with its keywords of `simple_bind`. Forwards only."""
    symbols = [sym] * len(ctx_list) if isinstance(sym, Symbol) else sym
    if len({(*s.list_arguments(), None, *s.list_outputs()) for s in symbols}) != 1:
        raise AssertionError("the symbols differ in their arguments or outputs")
    executors = [s.simple_bind(**keywords) for s, keywords in zip(symbols, ctx_list, strict=True)]
    draw = functools.partial(np.random.uniform, -0.92, 0.92) if use_uniform else np.random.normal
    values: dict[str, Any] = dict.fromkeys(executors[0].aux_dict, 0)
    for name, argument in executors[0].arg_dict.items():
        values[name] = np.asarray(scale * draw(size=argument.shape), rand_type)
    values |= {**(arg_params or {}), **(aux_params or {})}
    for executor in executors:
        for name, variable in (executor.arg_dict | executor.aux_dict).items():
            variable[...] = values[name]
        executor.forward()
    finest = max(executors, key=lambda executor: np.dtype(executor.outputs[0].dtype).itemsize)
    truth = ground_truth or finest.output_dict
    for executor in executors:
        for name, output in executor.output_dict.items():
            try:
                assert_almost_equal(output, truth[name], rtol, atol, (name, "the truth"), equal_nan)
            except AssertionError as error:
                if raise_on_err:
                    raise
                print(error)
    return truth
