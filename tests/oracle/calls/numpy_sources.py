"""NumPy-form operators that make arrays, of fixed or of random numbers."""

from .draw import Call, calls, with_each


def any_dtype(d):
    return d.pick("float16", "float32", "float64", "int8", "uint8", "int32", "int64")


def any_size(d):
    return d.ints(d.int(0, 3), 0, 4)


@calls("_npi_zeros _npi_ones")
def _(d):
    return Call([], d.some(shape=any_size(d), dtype=d.pick(any_dtype(d), "bool")))


@calls("_npi_full_like")
def _(d):
    return Call(d.typed(d.any(0)), {"fill_value": 2.5} | d.some(dtype=any_dtype(d)))


@calls("_npi_arange")
def _(d):
    dtype = d.pick("float32", "float64", "int32", "int64")
    step = d.pick(1, 2, -1, 0.5, -1.5)
    return Call([], {"start": d.int(-4, 4)} | d.some(stop=d.int(-6, 6), step=step, dtype=dtype))


@calls("_npi_eye")
def _(d):
    return Call([], {"N": d.int(0, 4)} | d.some(M=d.int(0, 4), k=d.int(-4, 4), dtype=any_dtype(d)))


@calls("_npi_identity")
def _(d):
    return Call([], {"shape": (d.int(0, 4),) * 2} | d.some(dtype=any_dtype(d)))


@calls("_npi_indices")
def _(d):
    return Call([], {"dimensions": any_size(d)} | d.some(dtype=any_dtype(d)))


@calls("_npi_logspace")
def _(d):
    bounds = {"start": d.int(-2, 2), "stop": d.int(-4, 6) / 2, "num": d.int(0, 6)}
    return Call([], bounds | d.some(endpoint=d.flag(), base=2.5, dtype="float64"))


@calls("_npi_hanning _npi_hamming _npi_blackman")
def _(d):
    return Call([], {"M": d.int(-1, 8)} | d.some(dtype="float64"))


def draws(d, *names, **attributes):
    """Each parameter is a number, or an input that broadcasts to the size."""
    size = any_size(d)
    numbers = {name: d.pick(None, 0.5) for name in names}
    shapes = [d.squashed(size)[d.int(0, len(size)) :] for n in numbers.values() if n is None]
    dtype = d.pick("float32", "float64")
    inputs = [d.real(*shape, low=0.1, high=0.9).astype(dtype) for shape in shapes]
    return Call(inputs, numbers | d.some(size=size, **attributes))


# MXNet does not check that the parameters broadcast to the size.
RANDOM = {"stricter": True, "same_values": False}


@calls("_npi_uniform _npi_uniform_n", **RANDOM)
def _(d):
    return draws(d, "low", "high", dtype=d.pick("float16", "float64"))


@calls("_npi_normal _npi_normal_n", **RANDOM)
def _(d):
    return draws(d, "loc", "scale", dtype=d.pick("float16", "float64"))


@calls("_npi_gamma", **RANDOM)
def _(d):
    return draws(d, "shape", "scale", dtype=d.pick("float16", "float64"))


@calls("_npi_gumbel _npi_logistic", **RANDOM)
def _(d):
    return draws(d, "loc", "scale")


@calls("_npi_exponential _npi_rayleigh", **RANDOM)
def _(d):
    return draws(d, "scale")


@calls(with_each("_npi_{}", "pareto weibull powerd"), **RANDOM)
def _(d):
    return draws(d, "a")


@calls("_npi_bernoulli", **RANDOM)
def _(d):
    is_logit = d.flag()
    call = draws(d, "logit" if is_logit else "prob", dtype=d.pick("bool", "int32", "float64"))
    return Call(call.inputs, {"prob": None, "logit": None, "is_logit": is_logit} | call.attributes)


@calls("_npi_choice", **RANDOM)
def _(d):
    length, weighted = d.int(4, 6), d.flag()
    a = d.pick(None, length)
    inputs = [d.real(length, low=0.1) for _ in range((a is None) + weighted)]
    size = d.pick(None, d.ints(d.int(0, 2), 1, 2))
    return Call(inputs, {"a": a, "size": size, "replace": d.flag(), "weighted": weighted})


# The default of pvals is None in MXNet and () here. Both mean that they are an input.
@calls("_npi_multinomial", same_values=False, misdeclared=True)
def _(d):
    attributes = {"n": d.int(0, 9)} | d.some(size=any_size(d))
    if d.flag():
        return Call([], attributes | {"pvals": (0.25, 0.125, 0.625)})
    return Call([d.real(d.int(1, 4), low=0, high=0.25)], attributes)
