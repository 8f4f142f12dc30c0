#include "core/script/mxnet/conversions.h"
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
        self.type = _scalar_type(dtype)
        self.name = self.type.__name__
    def __repr__(self): return f'dtype({self.name!r})'
    def __str__(self): return self.name
    def __eq__(self, other): return other is not None and self.type is _scalar_type(other)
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
        if isinstance(x, (list, tuple)) or hasattr(x, 'shape'):
            return asarray(x)._map(function, keeps_ints)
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

constexpr Native kFunctions[] = {{"_scalar_type", "dtype", [](Interpreter& in, Arguments& a) {
                                    return ValueOf(in, ToDType(in, a[0]));
                                  }}};

}  // namespace

void AddNumpyModules(Library& library) {
  library.modules.insert(library.modules.end(),
                         {{"numpy", kFunctions, kNumpy}, {"numpy.random", {}, kRandom}});
}

}  // namespace shapewright::script
