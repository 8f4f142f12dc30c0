from .draw import Call, calls, mark, with_each


@calls(
    "_copy BlockGrad make_loss MakeLoss zeros_like ones_like negative abs sign floor ceil trunc "
    "fix round rint reciprocal square sqrt rsqrt cbrt rcbrt exp expm1 log log1p log2 log10 sin cos "
    "tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh degrees radians erf gammaln "
    "relu sigmoid softsign logical_not _contrib_div_sqrt_dim Flatten shape_array size_array "
    "Dropout _contrib_round_ste _contrib_sign_ste"
)
def _(d):
    return Call([d.pick(d.any(), d.whole(*d.shape(), low=-5, high=5) / 2)])


@calls("erfinv gamma")
def _(d):
    return Call([d.real(*d.shape(), low=-0.9, high=0.9)])


TESTS = "equal not_equal greater greater_equal lesser lesser_equal logical_and logical_or"
EXACT = f"{TESTS} logical_xor maximum minimum mod"


@calls("elemwise_add elemwise_sub elemwise_mul add_n " + with_each("_{}", EXACT))
def _(d):
    shape = d.shape()
    return Call(d.typed(d.whole(*shape), d.whole(*shape)))


@calls("elemwise_div _power _hypot")
def _(d):
    x = d.any()
    return Call([x, d.real(*x.shape)])


def broadcast_operands(d, draw):
    shape = d.shape()
    return [draw(*d.squashed(shape)[d.pick(0, d.int(0, len(shape) - 1)) :]) for _ in range(2)]


@calls(with_each("broadcast_{}", f"add sub mul {EXACT}"))
def _(d):
    return Call(d.typed(*broadcast_operands(d, d.whole)))


@calls(with_each("broadcast_{}", "div power hypot"))
def _(d):
    return Call(broadcast_operands(d, d.real))


@calls(with_each("_{}_scalar", f"plus minus rminus mul rmod {EXACT}"))
def _(d):
    return Call(d.typed(d.whole(*d.shape())), {"scalar": d.int(-4, 4) / 2, "is_int": d.flag()})


@calls(with_each("_{}_scalar", "div rdiv power rpower hypot") + " smooth_l1")
def _(d):
    return Call([d.any()], {"scalar": d.pick(0.5, 2, 3, -1.5)})


@calls("_contrib_gradientmultiplier")
def _(d):
    return Call([d.any()], d.some(scalar=-1))


@calls("cast_storage")
def _(d):
    return Call([d.any()], {"stype": "default"})


@calls("clip")
def _(d):
    return Call([d.any()], {"a_min": d.int(-2, 1) / 2, "a_max": d.int(0, 3) / 2})


@calls("Cast amp_cast")
def _(d):
    dtype = d.pick("float16", "float32", "float64", "int8", "int32", "int64")
    return Call([d.any() * 9], {"dtype": dtype})


@calls("where", stricter=True)
def _(d):
    x = d.any()
    condition = d.whole(*d.pick(x.shape, x.shape[:1]), low=-1, high=1)
    return Call([*d.typed(condition), x, d.real(*x.shape)])


mark("smooth_l1", misdeclared=True)
