from .draw import Call, calls


@calls("_contrib_boolean_mask", sized_by_values=True)
def _(d):
    x = d.any()
    index = d.whole(len(x), low=0, high=1)
    index[0] = 1
    return Call([*d.typed(x), index])


@calls("_npx_nonzero", sized_by_values=True)
def _(d):
    return Call(d.typed(d.whole(*d.shape(), low=0, high=1)))


@calls("_npi_unique", sized_by_values=True)
def _(d):
    x = d.whole(*d.shape(), low=0, high=1)
    further = d.some(return_index=d.flag(), return_inverse=d.flag(), return_counts=d.flag())
    return Call(d.typed(x), further | d.some(axis=d.axis(x)))


@calls("_npi_bincount", sized_by_values=True)
def _(d):
    x = d.whole(d.int(1, 9), low=0, high=5).astype(d.pick("int32", "int64"))
    inputs = d.pick([x], [x, d.real(len(x))])
    return Call(inputs, {"has_weights": len(inputs) == 2} | d.some(minlength=d.int(0, 8)))
