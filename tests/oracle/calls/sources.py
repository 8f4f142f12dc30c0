from .draw import Call, calls, with_each


@calls("_zeros _ones")
def _(d):
    return Call([], {"shape": d.shape()} | d.some(dtype=d.pick("int32", "float16")))


@calls("_full")
def _(d):
    return Call([], {"shape": d.shape(), "value": 2.5} | d.some(dtype="int32"))


@calls("_arange")
def _(d):
    rising = {"start": d.int(1, 4)} | d.some(stop=d.int(5, 9), step=d.pick(0.4, 2))
    return Call([], d.pick(rising, {"start": 5, "stop": -2, "step": -3}) | d.some(repeat=2))


@calls("_contrib_arange_like")
def _(d):
    x = d.any()
    return Call([x], d.some(axis=d.axis(x), start=1.5, step=-2, repeat=2))


@calls("_linspace", misdeclared=True)
def _(d):
    return Call([], {"start": -1, "stop": 4, "num": d.int(2, 6)} | d.some(endpoint=d.flag()))


@calls("_eye")
def _(d):
    return Call([], {"N": d.int(1, 4)} | d.some(M=d.int(1, 4), k=d.int(-2, 2)))


ONE_PARAMETER = "exponential poisson"
TWO_PARAMETERS = "uniform normal gamma negative_binomial generalized_negative_binomial"


@calls(with_each("_random_{}", f"{ONE_PARAMETER} {TWO_PARAMETERS}"), same_values=False)
def _(d):
    return Call([], {"shape": d.shape()} | d.some(dtype=d.pick("float16", "float64")))


@calls("_random_randint", same_values=False)
def _(d):
    return Call([], {"shape": d.shape(), "low": -2, "high": 9} | d.some(dtype="int64"))


@calls(
    with_each("_random_{}_like", f"{ONE_PARAMETER} {TWO_PARAMETERS}") + " _shuffle",
    same_values=False,
)
def _(d):
    return Call([d.any()])


@calls(with_each("_sample_{}", f"{ONE_PARAMETER} multinomial"), same_values=False)
def _(d):
    return Call([d.real(*d.shape(1, 2), low=0.1, high=1)], d.some(shape=d.shape(1, 2)))


@calls(with_each("_sample_{}", TWO_PARAMETERS), same_values=False)
def _(d):
    x = d.real(*d.shape(1, 2), low=0.1, high=0.5)
    return Call([x, x * 2], d.some(shape=d.shape(1, 2), dtype="float64"))
