import numpy as np

from .draw import Call, calls, with_each


def floats(d, *arrays):
    dtype = d.pick("float32", "float64")
    return [array.astype(dtype) for array in arrays]


def regular(d, batch=None, size=None):
    """Far from singular, and with rows in an order that needs pivoting."""
    batch, size = d.shape(0, 2) if batch is None else batch, size or d.int(1, 6)
    return d.real(*batch, size, size, low=-1, high=1) + 6 * d.rng.permutation(np.eye(size))


def triangular(d, batch, size):
    return d.real(*batch, size, size, low=-1, high=1) + 3 * np.eye(size)


def positive_definite(d):
    a = regular(d) / 3
    return a @ np.swapaxes(a, -1, -2)


def symmetric(d):
    a = d.real(*d.shape(0, 2), *[d.int(1, 7)] * 2).astype("float64")
    return a + np.swapaxes(a, -1, -2)


def wide(d):
    rows = d.int(1, 5)
    return d.real(*d.shape(0, 2), rows, rows + d.int(0, 3)).astype("float64")


def real_spectrum(d):
    basis = regular(d)
    return (basis * d.real(*basis.shape[:-2], 1, basis.shape[-1])) @ np.linalg.inv(basis)


calls(with_each("_linalg_{}", "inverse det slogdet"))(lambda d: Call(floats(d, regular(d))))
calls("_linalg_potrf _npi_cholesky", stricter=True)(lambda d: Call(floats(d, positive_definite(d))))
calls("_linalg_sumlogdiag", stricter=True)(lambda d: Call(floats(d, positive_definite(d))))
calls("_linalg_potri", stricter=True)(
    lambda d: Call(floats(d, np.linalg.cholesky(positive_definite(d))))
)
calls("_linalg_gelqf")(lambda d: Call([wide(d)]))
calls("_linalg_syevd")(lambda d: Call([symmetric(d)]))
calls("_npi_eigvalsh")(lambda d: Call([regular(d)], d.some(UPLO=d.pick("L", "U"))))
# Signs and order are LAPACK's own, so test_linear_algebra.py checks what defines these.
calls("_npi_eigh", same_values=False)(lambda d: Call([symmetric(d)], d.some(UPLO="U")))
calls("_npi_eig _npi_eigvals", same_values=False)(lambda d: Call([real_spectrum(d)]))
calls("_npi_svd", same_values=False)(lambda d: Call([wide(d)]))


@calls("_linalg_extractdiag")
def _(d):
    return Call(floats(d, regular(d, size=d.int(3, 5))), d.some(offset=d.int(-2, 2)))


@calls("_linalg_extracttrian")
def _(d):
    return Call([regular(d, size=d.int(3, 5))], d.some(offset=d.int(-2, 2), lower=d.flag()))


@calls("_linalg_makediag")
def _(d):
    return Call([d.any()], d.some(offset=d.int(-2, 2)))


@calls("_linalg_maketrian", no_formula=True)
def _(d):
    vectors = d.real(*d.shape(0, 2), d.pick(1, 3, 6, 10, 4))
    return Call([vectors], d.some(offset=d.int(-2, 2), lower=d.flag()))


@calls("_linalg_syrk")
def _(d):
    return Call(floats(d, d.any(2)), d.some(transpose=d.flag(), alpha=-1.5))


@calls("_linalg_trmm _linalg_trsm")
def _(d):
    other, rightside = d.any(2), d.flag()
    a = triangular(d, other.shape[:-2], other.shape[-1 if rightside else -2])
    attributes = d.some(transpose=d.flag(), lower=d.flag(), alpha=2)
    return Call(floats(d, a, other), {"rightside": rightside} | attributes)


@calls("_npi_solve")
def _(d):
    a = regular(d)
    return Call([*floats(d, a), *d.typed(d.real(*a.shape[:-1], *d.shape(0, 1)))])


def square_tensor(d):
    rows = d.shape(1, 2)
    size = int(np.prod(rows))
    return regular(d, (), size).reshape(*rows, *d.pick(rows[::-1], (size,))), rows


@calls("_npi_tensorinv")
def _(d):
    a, rows = square_tensor(d)
    return Call(floats(d, a), {"ind": len(rows)})


@calls("_npi_tensorsolve")
def _(d):
    a, rows = square_tensor(d)
    if d.flag():
        return Call(floats(d, np.moveaxis(a, -1, 0).copy(), d.real(*rows)), {"a_axes": (0,)})
    return Call(floats(d, a, d.real(*rows)))


@calls("_npi_pinv")
def _(d):
    a = d.any(2).astype("float64")
    shares = d.real(*d.pick((), d.squashed(a.shape[:-2])), low=0.01, high=0.5)
    return Call([a, shares.astype("float64")])


@calls("_npi_pinv_scalar_rcond")
def _(d):
    return Call([d.any(2).astype("float64")], d.some(rcond=0.3))


@calls("_contrib_hawkesll", stricter=True)
def _(d):
    samples, marks, events = d.shape(3, 3)
    shapes = [(samples, marks), (marks,), (marks,), (samples, marks), (samples, events)]
    inputs = [d.real(*shape, low=0.1, high=0.9) for shape in shapes]
    inputs += [d.whole(samples, events, low=0, high=marks - 1).astype("int32")]
    return Call([*inputs, d.whole(samples, low=0, high=events), d.real(samples, low=5, high=9)])


@calls("_npi_norm", misdeclared=True)
def _(d):
    x = d.any(2)
    along = d.rng.permutation(x.ndim).tolist()
    of_vectors = {"axis": tuple(along[:1]), "ord": d.pick(0, 1, 2, 3, -1)}
    wide_axes = sorted(along[:2], key=x.shape.__getitem__)  # MXNet has no SVD of a tall matrix.
    of_matrices = {"axis": tuple(wide_axes), "ord": d.pick(2, -2), "flag": d.int(0, 2)}
    kind = d.pick(of_vectors, of_matrices, of_matrices, {"flag": -2})
    return Call(floats(d, x), kind | d.some(keepdims=d.flag()))
