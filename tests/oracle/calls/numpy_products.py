"""NumPy-form products of tensors."""

from .draw import Call, calls


def operands(d, *shapes, dtypes=("float32", "float32", "float64")):
    dtype = d.pick(*dtypes)
    return [d.whole(*shape).astype(dtype) for shape in shapes]


def inner_size(d):
    return d.pick(0, 1, 2, 3, 4, 5, 17)


@calls("_np_dot")
def _(d):
    k = inner_size(d)
    a, b = (*d.shape(0, 2), k), d.pick((k,), (*d.shape(0, 2), k, d.int(1, 5)))
    return Call(operands(d, d.pick(a, a, a, a, ()), d.pick(b, b, b, b, ())))


@calls("_npi_matmul")
def _(d):
    k, batch = inner_size(d), d.shape(0, 2)
    a, b = (
        (*d.squashed(batch)[d.int(0, len(batch)) :], *matrix)
        for matrix in ((d.int(1, 5), k), (k, d.int(1, 5)))
    )
    return Call(operands(d, d.pick(a, a, a, (k,)), d.pick(b, b, b, (k,))))


@calls("_npi_tensordot_int_axes")
def _(d):
    summed = d.shape(0, 2)
    inputs = operands(d, (*d.shape(0, 2), *summed), (*summed, *d.shape(0, 2)))
    return Call(inputs, {"axes": len(summed)})


@calls("_npi_tensordot")
def _(d):
    summed, shapes, attributes = d.shape(0, 2), [], {}
    for side in "ab":
        dims = (*summed, *d.shape(0, 2))
        order = d.rng.permutation(len(dims)).tolist()
        shapes.append([dims[axis] for axis in order])
        axes = (order.index(axis) - d.pick(0, len(dims)) for axis in range(len(summed)))
        attributes[f"{side}_axes_summed"] = tuple(axes)
    return Call(operands(d, *shapes), attributes)


EQUATIONS = [
    "ij",
    "ji",
    "ii",
    "ii->i",
    "iji->j",
    "ij->",
    "i,i",
    "i,j",
    "ij,jk",
    "ij,kj->ki",
    "aB",
    "bij,bjk->bik",
    "bnqd,bnkd->bnqk",
    "ij,ij->i",
    "ij,jk,kl",
    "i,ij,j->",
    "ij,kl->il",
    "iij,jk->ik",
    ",ij",
    "...ij,...jk->...ik",
    "...i,...i",
    "i...,i...",
    "i...i",
    "...ii->...i",
    "i...->...",
    "bi,ijk,bj->bk",
]


@calls("_npi_einsum", stricter=True)
def _(d):
    subscripts, batch = d.pick(*EQUATIONS), d.shape(0, 2)
    sizes = {letter: [d.int(1, 4)] for letter in sorted(set(subscripts))} | {".": batch}
    terms = subscripts.split("->")[0].replace("...", ".").split(",")
    shapes = [[dim for letter in term for dim in sizes[letter]] for term in terms]
    inputs = operands(d, *shapes, dtypes=("float32", "float32", "float64", "int32", "int64"))
    return Call(inputs, {"subscripts": subscripts})
