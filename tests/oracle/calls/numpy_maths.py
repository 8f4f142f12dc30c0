"""NumPy-form operators that work element by element, or reduce."""

import numpy as np

from .draw import Call, calls, mark, with_each

FLOATS = ("float32", "float32", "float64")
SIGNED = ("int8", "int32", "int64")
INTEGERS = (*SIGNED, "uint8")
NUMBERS = (*FLOATS, "float16", *INTEGERS)
EVERY = (*NUMBERS, "bool")


def any_shape(d):
    """Now and then a scalar, or empty."""
    return d.pick(d.shape(), d.shape(), d.shape(), (), (*d.shape(0, 2), 0))


def small(d, shape, dtype):
    """Numbers whose sums and products are exact: halves, where the dtype has them."""
    whole = d.whole(*shape, low=0 if dtype == "uint8" else -3)
    return np.asarray(whole / 2 if "float" in dtype else whole).astype(dtype)


def some_small(d, dtypes):
    return small(d, any_shape(d), d.pick(*dtypes))


def spoiled(d, x):
    """With NaN and infinities among the elements of floats."""
    if x.dtype.kind != "f":
        return x
    special = d.rng.choice([np.nan, np.inf, -np.inf], x.shape)
    return np.where(d.rng.random(x.shape) < 0.3, special, x).astype(x.dtype)


def broadcasting_shapes(d, count):
    # MXNet's `where` broadcasts three shapes wrongly if one is empty.
    shape = any_shape(d) if count < 3 else d.shape(0)
    return [d.squashed(shape)[d.pick(0, d.int(0, len(shape))) :] for _ in range(count)]


def operands(d, dtypes):
    dtype = d.pick(*dtypes)
    return [small(d, shape, dtype) for shape in broadcasting_shapes(d, 2)]


def mixed_operands(d, dtypes):
    """MXNet infers a dtype for any pair, and runs these."""
    pair = d.pick((d.pick(*dtypes),) * 2, (d.pick(*FLOATS), d.pick(*SIGNED, "uint8", "bool")))
    pair = d.pick(pair, pair[::-1])
    return [small(d, *each) for each in zip(broadcasting_shapes(d, 2), pair, strict=True)]


def scalar(d, low=-3):
    is_int = d.flag()
    return {"scalar": d.int(low, 3) if is_int else d.int(2 * low, 6) / 2, "is_int": is_int}


@calls(
    "_npx_relu " + with_each("_npi_{}", "absolute negative sign rint ceil floor trunc fix square")
)
def _(d):
    return Call([some_small(d, NUMBERS)])


@calls(
    "_npx_sigmoid "
    + with_each(
        "_npi_{}",
        "reciprocal sqrt cbrt exp expm1 log log10 log1p log2 sin cos tan sinh cosh tanh arcsin "
        "arccos arctan arcsinh arccosh arctanh",
    )
)
def _(d):
    return Call([d.real(*any_shape(d)).astype(d.pick(*FLOATS))])


@calls("_npi_degrees _npi_radians")
def _(d):
    return Call([some_small(d, (*FLOATS, "int32", "int64"))])


@calls("_np_copy " + with_each("_npi_{}", "logical_not isnan isinf isfinite isneginf isposinf"))
def _(d):
    return Call([spoiled(d, some_small(d, EVERY))])


@calls("_npi_bitwise_not")
def _(d):
    return Call([some_small(d, (*INTEGERS, "bool"))])


@calls("_npi_around")
def _(d):
    x = d.pick(d.real(*any_shape(d), low=-99, high=99), d.whole(*d.shape(), low=-9, high=9) * 2.5)
    x = x.astype(d.pick(*FLOATS, "int32", "int64"))
    # Before the point, MXNet truncates integers.
    return Call([x], d.some(decimals=d.int(-1 if x.dtype.kind == "f" else 0, 2)))


@calls("_npi_nan_to_num")
def _(d):
    return Call([spoiled(d, some_small(d, EVERY))], d.some(nan=1.5, posinf=7, neginf=-8))


COMPARISONS = "equal not_equal greater greater_equal less less_equal"
BITWISE = "bitwise_and bitwise_or bitwise_xor"


@calls("_npi_add _npi_multiply")
def _(d):
    dtypes = [d.pick(*EVERY), d.pick(*EVERY)]
    if set(dtypes) == {"int8", "uint8"}:
        dtypes[0] = "int32"  # MXNet infers int32 for that pair, and fails to run it.
    return Call([small(d, *each) for each in zip(broadcasting_shapes(d, 2), dtypes, strict=True)])


@calls(with_each("_npi_{}", COMPARISONS))
def _(d):
    return Call(d.pick(operands(d, EVERY), mixed_operands(d, EVERY)))


@calls("_npi_subtract _npi_mod")
def _(d):
    return Call(mixed_operands(d, NUMBERS))


@calls("_npi_copysign")
def _(d):
    return Call(operands(d, NUMBERS))


@calls("_npi_true_divide")
def _(d):
    return Call(mixed_operands(d, (*FLOATS, *INTEGERS, "bool")))


@calls("_npi_power _npi_ldexp")
def _(d):
    base, exponent = operands(d, (*FLOATS, *SIGNED))
    return Call([base, exponent if exponent.dtype.kind == "f" else np.asarray(abs(exponent))])


@calls("_npi_arctan2 _npi_hypot")
def _(d):
    return Call(operands(d, (*FLOATS, "int32")))


@calls(with_each("_npi_{}", f"lcm {BITWISE}"))
def _(d):
    # MXNet does not broadcast bools.
    bools = [small(d, (2, 3), "bool") for _ in range(2)]
    return Call(bools if d.int(0, 4) == 0 else operands(d, (*INTEGERS, "float32")))


@calls(with_each("_npi_{}_scalar", "add subtract rsubtract multiply"))
def _(d):
    x = some_small(d, EVERY)
    return Call([x], scalar(d, 0 if x.dtype == "uint8" else -3))


@calls(with_each("_npi_{}_scalar", "mod rmod copysign rcopysign"))
def _(d):
    return Call([some_small(d, (*FLOATS, "float16", *SIGNED, "bool"))], scalar(d))


@calls(with_each("_npi_{}_scalar", "true_divide rtrue_divide"))
def _(d):
    return Call([some_small(d, (*FLOATS, *INTEGERS, "bool"))], scalar(d))


@calls(with_each("_npi_{}_scalar", "power rpower ldexp rldexp arctan2 rarctan2"))
def _(d):
    x = some_small(d, (*FLOATS, *SIGNED))
    return Call([x if x.dtype.kind == "f" else np.asarray(abs(x))], scalar(d, 0))


@calls(with_each("_npi_{}_scalar", COMPARISONS))
def _(d):
    x = some_small(d, EVERY)
    # MXNet wraps a scalar that the data's dtype does not hold.
    if x.dtype in ("uint8", "bool"):
        return Call([x], {"scalar": d.int(0, 1), "is_int": d.flag()})
    return Call([x], scalar(d))


@calls(with_each("_npi_{}_scalar", f"lcm {BITWISE}"))
def _(d):
    # MXNet's lcm crashes without is_int.
    return Call([some_small(d, (*INTEGERS, "float32"))], {"scalar": d.int(0, 6)})


def choices(d, count):
    condition, *shapes = broadcasting_shapes(d, 1 + count)
    dtype = d.pick(*EVERY)
    return [small(d, condition, d.pick(*EVERY)), *(small(d, shape, dtype) for shape in shapes)]


@calls("_npi_where")
def _(d):
    return Call(choices(d, 2))


@calls("_npi_where_lscalar _npi_where_rscalar")
def _(d):
    return Call(choices(d, 1), d.some(scalar=2.5))


@calls("_npi_where_scalar2")
def _(d):
    return Call(choices(d, 0), d.some(x=2.5, y=-1))


@calls("_npi_polyval")
def _(d):
    x = some_small(d, (*FLOATS, "int32", "int64"))
    return Call([small(d, (d.int(0, 5),), x.dtype.name), x])


def any_axes(d, x):
    if x.ndim == 0:
        return d.pick(None, ())
    return d.pick(None, (), d.axis(x), d.axis(x), d.axes(x), d.axes(x))


def reduction(d, dtypes, empty=False, **attributes):
    """MXNet fails on most empty data, and gives 0 for its product and its mean."""
    x = small(d, any_shape(d) if empty else d.shape(0, 3), d.pick(*dtypes))
    return Call([x], d.some(axis=any_axes(d, x), keepdims=d.flag(), **attributes))


@calls("_np_sum")
def _(d):
    return reduction(d, EVERY, dtype=d.pick(None, "float32", "float64", "int32", "int64"))


@calls("_np_prod")
def _(d):
    call = reduction(d, (*FLOATS, "int32", "int64", "bool"), dtype=d.pick(None, "float64"))
    x = call.inputs[0]
    # Few factors are other than 1, so that the product stays in range and is seldom 0.
    return Call([np.where(d.rng.random(x.shape) < 0.1, x, 1).astype(x.dtype)], call.attributes)


@calls("_npi_mean")
def _(d):
    return reduction(d, (*FLOATS, *INTEGERS, "bool"), dtype=d.pick(None, "float32", "float64"))


@calls("_np_max _np_min _np_any _np_all")
def _(d):
    return reduction(d, EVERY, empty=True)


# MXNet overlooks an empty axis that is counted from the end.
mark("_np_max _np_min", stricter=True)


@calls("_npi_std _npi_var")
def _(d):
    # MXNet rounds the mean of integers.
    return reduction(d, FLOATS, dtype=d.pick(None, *FLOATS), ddof=d.int(-1, 1))


@calls("_npi_argmax _npi_argmin", stricter=True)
def _(d):
    x = some_small(d, NUMBERS)
    axis = d.pick(None, d.axis(x) if x.ndim else 0)
    return Call([d.pick(x, spoiled(d, x))], d.some(axis=axis, keepdims=d.flag()))


@calls("_npi_average")
def _(d):
    x = d.any().astype(d.pick(*FLOATS))
    axis = d.axis(x)
    shape, axes = d.pick(
        (None, any_axes(d, x)), (x.shape, any_axes(d, x)), ((x.shape[axis],), axis)
    )
    weights = [] if shape is None else [d.real(*shape, low=0.5).astype(x.dtype)]
    return Call([x, *weights], {"axis": axes, "weighted": bool(weights), "returned": d.flag()})


@calls("_npi_percentile", stricter=True)
def _(d):
    x = (d.any(1, 3) * 9).astype(d.pick(*FLOATS, "int32"))
    between = d.pick("linear", "lower", "higher", "midpoint", "nearest")
    attributes = d.some(axis=any_axes(d, x), keepdims=d.flag(), interpolation=between)
    if d.flag():
        return Call([x], attributes | {"q_scalar": d.int(0, 8) * 12.5})
    return Call([x, np.asarray(d.whole(*d.shape(0, 1), low=0, high=8) * 12.5)], attributes)
