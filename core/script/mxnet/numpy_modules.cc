#include "core/script/mxnet/buffers.h"
#include "core/script/mxnet/modules.h"

namespace shapewright::script {
namespace {

// On numbers and tuples these need no array, and so also work on named sizes.
constexpr std::string_view kNumpy = R"py(
import builtins, math
import numpy._arrays as _arrays
class _ScalarType:
    def __init__(self, name): self.__name__ = name
    def __repr__(self): return f"<class 'numpy.{self.__name__}{'_' * (self is bool_)}'>"
    def _plain(self): return self.__name__
    def __call__(self, x=0):
        if isinstance(x, (int, float)): return _arrays._shortest(_arrays._rounded(x, self), self)
        return array(x, self)
_types = {name: _ScalarType(name) for name in ('float16 float32 float64 bfloat16 bool int8 int16 '
                                               'int32 int64 uint8 uint16 uint32 uint64').split()}
bool_ = _types['bool']
class dtype:
    def __init__(self, dtype):
        self.type = _arrays._scalar_type(dtype)
        self.name = self.type.__name__
    def __repr__(self): return f'dtype({self.name!r})'
    def __str__(self): return self.name
    def __eq__(self, other): return other is not None and self.type is _arrays._scalar_type(other)
    _plain = __str__
pi, e, inf, nan = math.pi, math.e, math.inf, math.nan
def array(object, dtype=None): return _arrays.ndarray._of(object, dtype)
def asarray(a, dtype=None): return a if dtype is None and hasattr(a, 'any') else array(a, dtype)
def full(shape, fill_value, dtype=None):
    return _arrays.ndarray._full(shape, fill_value, dtype or type(fill_value))
def zeros(shape, dtype=float): return full(shape, 0, dtype)
def ones(shape, dtype=float): return full(shape, 1, dtype)
def zeros_like(a): return zeros(a.shape, a.dtype)
def ones_like(a): return ones(a.shape, a.dtype)
def arange(start, stop=None, step=1, dtype=None):
    if stop is None: start, stop = start * 0, start
    return array([start + i * step + stop * 0 for i in range(math.ceil((stop - start) / step))], dtype)
def linspace(start, stop, num=50, endpoint=True):
    step = (stop - start) / (num - endpoint or 1)
    return array([stop if endpoint and 0 < i == num - 1 else start + i * step for i in range(num)], float)
def _mapped(function, keeps_ints=False):
    def apply(x):
        if isinstance(x, (list, tuple, _arrays.Array)): return asarray(x)._map(function, keeps_ints)
        y = function(x)
        return y if keeps_ints or hasattr(y, 'expression') else float(y)
    return apply
def _total(function):
    def apply(x):
        try: return function(x)
        except OverflowError: return inf
        except ValueError: return -inf if x == 0 else nan
    return _mapped(apply)
sqrt, exp, log, log2, log10, sin, cos, tanh = map(_total, (
    math.sqrt, math.exp, math.log, math.log2, math.log10, math.sin, math.cos, math.tanh))
floor, ceil, rint = _mapped(math.floor), _mapped(math.ceil), _mapped(builtins.round)
abs = absolute = _mapped(builtins.abs, True)
def round(a, decimals=0):
    return _mapped(lambda x: type(x)(builtins.round(x * 10 ** decimals) / 10 ** decimals), True)(a)
def power(a, b): return a ** b
def prod(a, axis=None):
    is_flat = isinstance(a, (list, tuple)) and a and builtins.all(isinstance(x, int) for x in a)
    return math.prod(a) if is_flat else asarray(a).prod(axis)
def maximum(a, b): return asarray(a)._with(b, builtins.max)._plain_if_scalar()
def minimum(a, b): return asarray(a)._with(b, builtins.min)._plain_if_scalar()
def array_equal(a, b): return asarray(a).shape == asarray(b).shape and (asarray(a) == b).all()
def isclose(a, b, rtol=1e-5, atol=1e-8):
    def near(x, y): return x == y or builtins.abs(x - y) <= atol + rtol * builtins.abs(y) < inf
    return asarray(a)._with(b, near, 'bool')._plain_if_scalar()
def allclose(a, b, rtol=1e-5, atol=1e-8): return all(isclose(a, b, rtol, atol))
def all(a, axis=None): return asarray(a).all(axis)
def __getattr__(name):
    if name == 'ndarray': return _arrays.ndarray
    if name in 'any sum mean std min max argmax argmin cumsum reshape transpose'.split():
        return lambda a, *args, **kwargs: getattr(asarray(a), name)(*args, **kwargs)
    return {'float': float, 'int': int, 'bool': bool}.get(name) or _types.get(name)
)py";

// An array is a view: its elements lie at the flat positions `_at` of its buffer.
constexpr std::string_view kArrays = R"py(
import math, numpy
import numpy._printing as printing
from itertools import accumulate
def _shortest(x, dtype):
    if dtype is not numpy.float32 and dtype is not numpy.float16 or not math.isfinite(x): return x
    return next(y for y in (float(f'{x:.{n}e}') for n in range(9)) if _rounded(y, dtype) == x)
def _as_shape(shape): return (shape,) if isinstance(shape, int) else tuple(shape)
def _strides(shape): return [math.prod(shape[axis + 1:]) for axis in range(len(shape))]
def _offsets(choices, strides):
    offsets = [0]
    for chosen, stride in zip(choices, strides):
        offsets = [offset + i * stride for offset in offsets for i in chosen]
    return offsets
def _flatten(source):
    if isinstance(source, Array): return source._flat(), source.shape
    if not isinstance(source, (list, tuple, range)): return [source], ()
    if not source or not isinstance(source[0], (list, tuple, range, Array)):
        return list(source), (len(source),)
    parts = [_flatten(item) for item in source]
    if any(shape != parts[0][1] for _, shape in parts): raise ValueError('the rows differ in length')
    return [x for flat, _ in parts for x in flat], (len(parts), *parts[0][1])
def _stretch(flat, shape, target):
    padded = (1,) * (len(target) - len(shape)) + shape
    if len(padded) > len(target) or any(own not in (1, n) for own, n in zip(padded, target)):
        raise ValueError(f'could not broadcast shape {shape} to {target}')
    if padded == target or len(flat) == 1: return flat if padded == target else flat * math.prod(target)
    choices = [range(n) if own == n else [0] * n for own, n in zip(padded, target)]
    return [flat[at] for at in _offsets(choices, _strides(padded))]
def _divide(a, b): return a / b if b else a * math.copysign(math.inf, b)
def _rank(dtype):
    name = dtype.__name__
    return 'bif'.index(name[0].replace('u', 'i')), int(name.strip('abfilnotu') or 0)
class Array:
    def __init__(self, buffer, shape, dtype, at=None):
        self._buffer, self.shape, self._type = buffer, shape, dtype
        self._at = range(len(buffer)) if at is None else at
        self.ndim, self.size = len(shape), len(self._at)
    @classmethod
    def _full(cls, shape, value, dtype):
        shape = _as_shape(shape)
        if any(n < 0 for n in shape): raise ValueError('negative dimensions are not allowed')
        made = cls(_buffer(math.prod(shape), dtype), shape, _scalar_type(dtype))
        if isinstance(value, list): made._buffer.write(made._at, value)
        elif value is not 0: made._buffer.fill(value)
        return made
    @classmethod
    def _of(cls, source, dtype=None):
        if isinstance(source, Array) and source._type is _scalar_type(dtype or source._type):
            return cls._full(source.shape, source._buffer if source._is_whole() else source._flat(),
                             source._type)
        flat, shape = _flatten(source)
        kinds = set(map(type, flat))
        own = bool if kinds == {bool} else int if flat and float not in kinds else float
        return cls._full(shape, flat, dtype or own)
    def _flat(self): return self._buffer.read(self._at)
    def _is_whole(self): return self._at == range(len(self._buffer))
    def _dense(self): return self if self._is_whole() else self.copy()
    def _view(self, shape, at): return type(self)(self._buffer, tuple(shape), self._type, at)
    def _only(self): return _shortest(self.item(), self._type)
    def _plain_if_scalar(self): return self if self.shape else self._only()
    def _select(self, index):
        index = index if isinstance(index, tuple) else (index,)
        at = index.index(...) if ... in index else len(index)
        spare = self.ndim - len(index) + (at < len(index))
        if spare < 0: raise IndexError('too many indices for array')
        index = index[:at] + (slice(None),) * spare + index[at + 1:]
        choices = [range(n)[i] for n, i in zip(self.shape, index)]
        shape = tuple(len(chosen) for chosen in choices if isinstance(chosen, range))
        if choices == [range(n) for n in self.shape]: return self
        choices = [chosen if isinstance(chosen, range) else [chosen] for chosen in choices]
        return self._view(shape, [self._at[i] for i in _offsets(choices, _strides(self.shape))])
    def __getitem__(self, index):
        view = self._select(index)
        return view if view.shape else self._element(view)
    def __setitem__(self, index, source):
        view = self._select(index)
        is_like = isinstance(source, Array) and (source.shape, source._type) == (view.shape, view._type)
        if view._is_whole() and (is_like or isinstance(source, (int, float))):
            self._buffer.fill(source._dense()._buffer if is_like else source)
        else: self._buffer.write(view._at, _stretch(*_flatten(source), view.shape))
    def _with(self, other, function, kind=None):
        if not isinstance(other, (int, float, list, tuple, Array)): return NotImplemented
        flat, shape = _flatten(other)
        pairs = zip((1,) * len(shape) + self.shape, (1,) * self.ndim + shape)
        target = tuple(a if b == 1 else b for a, b in pairs)[min(self.ndim, len(shape)):]
        pairs = zip(_stretch(self._flat(), self.shape, target), _stretch(flat, shape, target))
        return self._full(target, [function(a, b) for a, b in pairs], self._type_with(other, kind))
    def _map(self, function, keeps_ints):
        dtype = self._type if keeps_ints or _rank(self._type)[0] == 2 else float
        return self._full(self.shape, [function(x) for x in self._flat()], dtype)
    def __neg__(self): return self._map(lambda x: -x, True)
    def __abs__(self): return self._map(abs, True)
    def __len__(self): return self.shape[0]
    def __iter__(self): return (self[i] for i in range(len(self)))
    def __bool__(self):
        if self.size != 1: raise ValueError('the truth of an array is ambiguous; use any() or all()')
        return bool(self.item())
    def __float__(self): return float(self.item())
    def __int__(self): return int(self.item())
    def item(self):
        if self.size != 1: raise ValueError('only an array of one element is a scalar')
        return self._flat()[0]
    def tolist(self):
        rows = self._flat()
        for axis in range(self.ndim - 1, 0, -1):
            n = self.shape[axis]
            rows = [rows[i * n:i * n + n] for i in range(math.prod(self.shape[:axis]))]
        return rows if self.shape else rows[0]
    _plain = tolist
    def copy(self): return self._of(self)
    __copy__ = copy
    def astype(self, dtype): return self._of(self, dtype)
    def reshape(self, *sizes, shape=None):
        shape = _as_shape(shape or (sizes[0] if len(sizes) == 1 else sizes))
        known = math.prod(n for n in shape if n != -1)
        shape = [self.size // (known or 1) if n == -1 else n for n in shape]
        if math.prod(shape) != self.size or min(shape, default=0) < 0:
            raise ValueError(f'cannot reshape array of size {self.size} into shape {tuple(shape)}')
        return self._view(shape, self._at)
    def transpose(self, *order, axes=None):
        axes = _as_shape(axes or (order[0] if len(order) == 1 else order)) or range(self.ndim)[::-1]
        if sorted(axis % self.ndim for axis in axes) != list(range(self.ndim)):
            raise ValueError("axes don't match array")
        shape, strides = [self.shape[i] for i in axes], [_strides(self.shape)[i] for i in axes]
        return self._view(shape, [self._at[i] for i in _offsets(map(range, shape), strides)])
    T = property(transpose)
def _define(name, function, kind=None):
    setattr(Array, f'__{name}__', lambda a, b: a._with(b, function, kind))
    if kind == 'bool': return
    setattr(Array, f'__r{name}__', lambda a, b: a._with(b, lambda x, y: function(y, x), kind))
    setattr(Array, f'__i{name}__', lambda a, b: a.__setitem__(..., a._with(b, function, kind)) or a)
_define('add', lambda a, b: a + b)
_define('sub', lambda a, b: a - b)
_define('mul', lambda a, b: a * b)
_define('truediv', _divide, 'float')
_define('floordiv', lambda a, b: a // b)
_define('mod', lambda a, b: a % b)
_define('pow', lambda a, b: a ** b)
_define('eq', lambda a, b: a == b, 'bool')
_define('ne', lambda a, b: a != b, 'bool')
_define('lt', lambda a, b: a < b, 'bool')
_define('le', lambda a, b: a <= b, 'bool')
_define('gt', lambda a, b: a > b, 'bool')
_define('ge', lambda a, b: a >= b, 'bool')
def _mean(xs): return sum(xs) / len(xs)
def _deviation(xs):
    mean = _mean(xs)
    return math.sqrt(_mean([(x - mean) ** 2 for x in xs]))
def _extreme(pick): return lambda xs: next((x for x in xs if x != x), pick(xs))
class ndarray(Array):
    dtype = property(lambda self: numpy.dtype(self._type))
    def __str__(self): return printing.text(self, ' ', '')
    def __repr__(self):
        is_default = self.size and self._type in (numpy.float64, numpy.int64, numpy.bool_)
        return printing.representation(self, '' if is_default else f'dtype={self.dtype})')
    def _element(self, view): return view._only()
    def _type_with(self, other, kind):
        if kind == 'bool': return bool
        is_scalar = isinstance(other, (int, float))
        theirs = other._type if isinstance(other, Array) else self._of(other)._type
        (a, a_bits), (b, b_bits) = _rank(self._type), _rank(theirs)
        dtype = self._type if (a, a_bits) >= (b, 0 if is_scalar else b_bits) else theirs
        is_mixed = a != b and not is_scalar and (a_bits if a < b else b_bits) >= 32
        return float if is_mixed or kind and _rank(dtype)[0] < 2 else dtype
    def _reduce(self, function, axis, dtype):
        if axis is None: return self._full((), [function(self._flat())], dtype)._only()
        axis = range(self.ndim)[axis]
        moved = self.transpose([*range(axis), *range(axis + 1, self.ndim), axis])
        rows = moved.reshape(-1, self.shape[axis]).tolist()
        return self._full(moved.shape[:-1], [function(row) for row in rows], dtype)._plain_if_scalar()
    def _or_wider(self, dtype): return self._type if _rank(self._type)[0] == 2 else dtype
    def all(self, axis=None): return self._reduce(all, axis, bool)
    def any(self, axis=None): return self._reduce(any, axis, bool)
    def sum(self, axis=None): return self._reduce(sum, axis, self._or_wider(int))
    def prod(self, axis=None): return self._reduce(math.prod, axis, self._or_wider(int))
    def mean(self, axis=None): return self._reduce(_mean, axis, self._or_wider(float))
    def std(self, axis=None): return self._reduce(_deviation, axis, self._or_wider(float))
    def min(self, axis=None): return self._reduce(_extreme(min), axis, self._type)
    def max(self, axis=None): return self._reduce(_extreme(max), axis, self._type)
    def argmin(self, axis=None): return self._reduce(lambda xs: xs.index(_extreme(min)(xs)), axis, int)
    def argmax(self, axis=None): return self._reduce(lambda xs: xs.index(_extreme(max)(xs)), axis, int)
    def cumsum(self): return self._of(list(accumulate(self._flat())), self._or_wider(int))
    def flatten(self): return self.copy().reshape(-1)
    def ravel(self): return self.reshape(-1)
)py";

// NumPy's layout under its default print options.
constexpr std::string_view kPrinting = R"py(
import math
from numpy._arrays import _offsets, _rounded, _strides
def _digits(x, dtype, is_scientific):
    for count in range(9):
        text = f"{x:#.{count}{'e' if is_scientific else 'f'}}"
        if _rounded(float(text), dtype) == x: break
    mantissa, _, exponent = text.partition('e')
    return *mantissa.rstrip('0').split('.'), exponent
def _float_words(numbers, dtype):
    finite = [x for x in numbers if math.isfinite(x)]
    sizes = [abs(x) for x in finite if x] or [1]
    is_scientific = max(sizes) >= 1e8 or min(sizes) < 1e-4 or _rounded(max(sizes) / min(sizes), dtype) > 1e3
    parts = [_digits(x, dtype, is_scientific) for x in finite]
    whole, fraction, exponent = [max([len(part[i]) for part in parts], default=0) for i in range(3)]
    def word(x):
        if not math.isfinite(x): return str(x)
        if is_scientific:
            head, _, tail = f'{x:#.{fraction}e}'.partition('e')
            return head + 'e' + tail[0] + tail[1:].zfill(exponent - 1)
        a, b, _ = _digits(x, dtype, False)
        return a.rjust(whole) + '.' + b.ljust(fraction)
    return [word(x) for x in numbers]
def text(array, separator, prefix):
    if not array.size or not array.shape: return str(array._only()) if array.size else '[]'
    is_cut = [array.size > 1000 and n > 6 for n in array.shape]
    shown = [[0, 1, 2, n - 3, n - 2, n - 1] if cut else range(n) for n, cut in zip(array.shape, is_cut)]
    numbers = array._buffer.read(array._at[i] for i in _offsets(shown, _strides(array.shape)))
    words = _float_words(numbers, array._type) if type(numbers[0]) is float else list(map(str, numbers))
    width = 5 if type(numbers[0]) is bool else max(map(len, words))
    words, comma = iter(words), separator.strip()
    def block(axis):
        is_row, indent = axis == array.ndim - 1, ' ' * (len(prefix) + axis + 1)
        items = [next(words).rjust(width) if is_row else block(axis + 1) for _ in shown[axis]]
        if is_cut[axis]: items.insert(3, '...')
        if not is_row: return '[' + (comma + '\n' * (array.ndim - axis - 1) + indent).join(items) + ']'
        lines = [indent]
        for item in items:
            if len(lines[-1] + item) > 74 - len(comma) - axis and lines[-1] != indent:
                lines[-1:] = lines[-1].rstrip(), indent
            lines[-1] += item + separator
        return '[' + '\n'.join(lines)[len(indent):-len(separator)] + ']'
    return block(0)
def representation(array, suffix):
    head = 'array(' + text(array, ', ', 'array(') + (',' if suffix else ')')
    fits = len(head.splitlines()[-1] + suffix) < 75
    return head + (suffix and (' ' if fits else '\n      ') + suffix)
)py";

// The numbers come from the executor's generator, so they are not NumPy's.
constexpr std::string_view kRandom = R"py(
from mxnet.random import seed
def _draw(function, a, b, size):
    drawn = function(a, b, shape=size or 1).asnumpy().astype(float)
    return drawn if size else drawn.item()
def uniform(low=0.0, high=1.0, size=None): return _draw(mx.random.uniform, low, high, size)
def normal(loc=0.0, scale=1.0, size=None): return _draw(mx.random.normal, loc, scale, size)
def rand(*shape): return uniform(size=shape)
def randn(*shape): return normal(size=shape)
def random(size=None): return uniform(size=size)
)py";

}  // namespace

void AddNumpyModules(Library& library) {
  library.modules.insert(library.modules.end(), {{"numpy", {}, kNumpy},
                                                 {"numpy._arrays", BufferFunctions(), kArrays},
                                                 {"numpy._printing", {}, kPrinting},
                                                 {"numpy.random", {}, kRandom}});
}

}  // namespace shapewright::script
