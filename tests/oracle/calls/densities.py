"""The densities of distributions, and the draws of distinct classes."""

from .draw import Call, calls, with_each


def density(d, *bounds, vector=()):
    shape = d.shape()
    laws = shape[: d.int(0 if vector else 1, len(shape))]
    parameters = [d.real(*laws, *vector, low=low, high=high) for low, high in bounds]
    dtype = d.pick("float32", "float64")
    inputs = [d.real(*shape, *vector, low=0.1, high=1 if vector else 4), *parameters]
    return Call([x.astype(dtype) for x in inputs], d.some(is_log=d.flag()))


@calls(with_each("_random_pdf_{}", "exponential poisson"))
def _(d):
    return density(d, (0.1, 4))


@calls(with_each("_random_pdf_{}", "uniform normal gamma generalized_negative_binomial"))
def _(d):
    return density(d, (0.1, 1), (1.5, 3))


@calls("_random_pdf_negative_binomial")
def _(d):
    return density(d, (1, 5), (0.1, 0.9))


@calls("_random_pdf_dirichlet")
def _(d):
    return density(d, (0.5, 3), vector=(d.int(1, 4),))


@calls("_sample_unique_zipfian", same_values=False)
def _(d):
    return Call([], {"range_max": d.int(5, 20), "shape": d.ints(2, 1, 5)})
