// Arrays and executors, which only a program that runs networks links.

#include <memory>
#include <utility>

#include "core/script/arrays/buffers.h"
#include "core/script/mxnet/modules.h"
#include "core/script/mxnet/runner.h"
#include "core/script/script.h"

namespace shapewright {
namespace script {
namespace {

// An array is a view: its elements lie at the flat positions `_at` of its buffer.
constexpr std::string_view kArrays = R"py(
import math, numpy
import numpy._printing as printing
from itertools import accumulate
from numpy import _scalar_type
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

constexpr std::string_view kNdarray = R"py(
import mxnet.symbol as _sym
from numpy._arrays import Array, ndarray
def _eager(operator):
    def run(*args, out=None, ctx=None, **kwargs):
        arrays = {}
        def lift(value):
            if not isinstance(value, NDArray): return value
            name = f'input{len(arrays)}'
            arrays[name] = value
            return _sym.var(name)
        def build(): return operator(*map(lift, args), **{k: lift(v) for k, v in kwargs.items()})
        with mx.name.NameManager(): symbol = _sym._aside(build)
        outputs = symbol.bind(ctx, arrays, aux_states=arrays).forward()
        if out is not None: return outputs[0].copyto(out)
        return outputs[0] if len(outputs) == 1 else outputs
    return run
def __getattr__(name):
    operator = getattr(_sym, name, None)
    return _eager(operator) if callable(operator) else None
class NDArray(Array):
    dtype = property(lambda self: self._type)
    context = ctx = mx.cpu()
    def __getattr__(self, name):
        if name[0] == '_' or not hasattr(_sym, name):
            raise AttributeError(f"'NDArray' object has no attribute {name!r}")
        return _bound(_eager(getattr(_sym, name)), self)
    def __repr__(self):
        return f"\n{self.asnumpy()}\n<NDArray {'x'.join(map(str, self.shape))} @cpu(0)>"
    def _type_with(self, other, kind): return self._type
    def _element(self, view): return view.reshape(1)
    def asnumpy(self): return ndarray._of(self)
    def asscalar(self): return self.asnumpy()._only()
    def copyto(self, other):
        if not isinstance(other, NDArray): return self.copy()
        other[:] = self
        return other
    def as_in_context(self, context): return self
    def wait_to_read(self): pass
def array(source_array, ctx=None, dtype=None):
    own = source_array.dtype if isinstance(source_array, NDArray) else 'float32'
    made = NDArray._of(source_array, dtype or own)
    return made if made.shape else made.reshape(1)
def full(shape, val, ctx=None, dtype=None): return NDArray._full(shape, val, dtype or 'float32')
def zeros(shape, ctx=None, dtype=None): return full(shape, 0, ctx, dtype)
def ones(shape, ctx=None, dtype=None): return full(shape, 1, ctx, dtype)
def arange(start, stop=None, step=1.0, ctx=None, dtype=None):
    import numpy
    return array(numpy.arange(start, stop, step), ctx, dtype)
def waitall(): pass
empty = zeros
)py";

constexpr std::string_view kExecutor = R"py(
import mxnet.ndarray as nd
def _in_order(names, arrays):
    if isinstance(arrays, dict):
        for name in names:
            if name not in arrays: raise ValueError(f'no array is given for `{name}`')
        arrays = [arrays[name] for name in names]
    if len(arrays) != len(names):
        raise ValueError(f'{len(arrays)} arrays are given for {len(names)} variables')
    return [array if isinstance(array, nd.NDArray) else nd.array(array) for array in arrays]
def _allocate(symbol, shapes, types):
    arg_shapes, _, aux_shapes = symbol.infer_shape_partial(**shapes)
    arg_types, _, aux_types = symbol.infer_type(**types)
    names = symbol.list_arguments() + symbol.list_auxiliary_states()
    arrays = {}
    for name, shape, dtype in zip(names, arg_shapes + aux_shapes, arg_types + aux_types):
        if not shape or 0 in shape:
            raise MXNetError(f'cannot bind, since the shape of `{name}` is open')
        arrays[name] = nd.zeros(shape, dtype=dtype)
    return Executor(symbol, arrays, arrays)
class Executor:
    def __init__(self, symbol, args, aux_states):
        arg_names, aux_names = symbol.list_arguments(), symbol.list_auxiliary_states()
        self.arg_arrays = _in_order(arg_names, args)
        self.aux_arrays = _in_order(aux_names, aux_states)
        self.arg_dict = dict(zip(arg_names, self.arg_arrays))
        self.aux_dict = dict(zip(aux_names, self.aux_arrays))
        arrays = (self.arg_dict | self.aux_dict).items()
        self._run = _prepare(symbol, [(name, a._dense()._buffer, a.shape) for name, a in arrays])
        self.outputs = [nd.NDArray(*output) for output in self._run.outputs]
        self.output_dict = dict(zip(symbol.list_outputs(), self.outputs))
    def forward(self, is_train=False, **kwargs):
        self.copy_params_from(kwargs)
        self._run(is_train)
        return self.outputs
    def copy_params_from(self, arg_params, aux_params=None, allow_extra_params=False):
        for given, own in (arg_params, self.arg_dict), (aux_params or {}, self.aux_dict):
            for name, array in given.items():
                if name not in own:
                    if allow_extra_params: continue
                    raise TypeError(f'the executor has no variable `{name}`')
                if array.shape != own[name].shape:
                    raise ValueError(f'`{name}` is bound as {own[name].shape}, not {array.shape}')
                own[name][:] = array
)py";

Library RunningLibrary() {
  Library library = InferringLibrary();
  // At the front, where they hide the modules that stand in for them.
  library.modules.insert(library.modules.begin(),
                         {RnnModule(),
                          OperatorModule(),
                          CustomClassesModule(),
                          {"numpy._arrays", BufferFunctions(), kArrays},
                          {"numpy._printing", {}, kPrinting},
                          {"mxnet.ndarray mxnet.nd", {}, kNdarray},
                          {"mxnet.executor", RunningFunctions(), kExecutor}});
  return library;
}

}  // namespace
}  // namespace script

std::shared_ptr<const ScriptRunner> RunScriptsOn(std::shared_ptr<Backend> backend) {
  static const script::Library library = script::RunningLibrary();
  return std::make_shared<const ScriptRunner>(ScriptRunner{std::move(backend), &library});
}

}  // namespace shapewright
