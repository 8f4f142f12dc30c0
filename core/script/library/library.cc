#include "core/script/library/library.h"

#include <bit>
#include <cmath>

#include "core/script/interpreter/protocols.h"

// What is neither hot nor basic is written in Python, which takes a fraction of the room of its
// compiled C++ and is parsed only when a script uses it.
namespace shapewright::script {
namespace {

constexpr std::string_view kBuiltins = R"py(
class BaseException:
    args = ()
    def __init__(self, *args): self.args = args
    def __str__(self): return str(self.args[0] if len(self.args) == 1 else self.args or '')
    def __repr__(self): return f'{type(self).__name__}({repr(list(self.args))[1:-1]})'
class Exception(BaseException): pass
class ArithmeticError(Exception): pass
class OverflowError(ArithmeticError): pass
class ZeroDivisionError(ArithmeticError): pass
class AssertionError(Exception): pass
class AttributeError(Exception): pass
class ImportError(Exception): pass
class LookupError(Exception): pass
class IndexError(LookupError): pass
class KeyError(LookupError):
    def __str__(self): return repr(self.args[0]) if len(self.args) == 1 else super().__str__()
class NameError(Exception): pass
class UnboundLocalError(NameError): pass
class RuntimeError(Exception): pass
class NotImplementedError(RuntimeError): pass
class MXNetError(RuntimeError): pass
class StopIteration(Exception): pass
class SyntaxError(Exception): pass
class TypeError(Exception): pass
class ValueError(Exception): pass
ModuleNotFoundError = ImportError

class _Singleton:
    def __init__(self, name): self.name = name
    def __repr__(self): return self.name
Ellipsis = _Singleton('Ellipsis')
NotImplemented = _Singleton('NotImplemented')

class staticmethod:
    def __init__(self, function): self.function = function
    def __get__(self, instance, owner): return self.function
class classmethod(staticmethod):
    def __get__(self, instance, owner): return _bound(self.function, owner)
class property:
    def __init__(self, fget, fset=None): self.fget, self.fset = fget, fset
    def setter(self, fset): return property(self.fget, fset)
    def __get__(self, instance, owner): return self if instance is None else self.fget(instance)
    def __set__(self, instance, value):
        if not self.fset: raise AttributeError(f'property {self.fget.__name__!r} has no setter')
        self.fset(instance, value)

def any(iterable): return next((True for item in iterable if item), False)
def all(iterable): return next((False for item in iterable if not item), True)
def map(function, *iterables): return (function(*items) for items in zip(*iterables))
def filter(function, iterable): return (item for item in iterable if (function or bool)(item))
def divmod(x, y): return x // y, x % y
def pow(base, exp, mod=None):
    if mod is None: return base ** exp
    if exp < 0: raise ValueError('pow() with a modulus needs an exponent of at least 0')
    return pow(base * base % mod, exp // 2, mod) * base ** (exp % 2) % mod if exp else 1 % mod
def bin(number): return format(number, '#b')
def oct(number): return format(number, '#o')
def hex(number): return format(number, '#x')
def vars(instance): return instance.__dict__
xrange, frozenset, __file__ = range, set, 'script'
)py";

constexpr std::string_view kMath = R"py(
pi, e, tau = 3.141592653589793, 2.718281828459045, 6.283185307179586
inf, nan = float('inf'), float('nan')
def log(x, base=None): return _ln(x) if base is None else _ln(x) / _ln(base)
def pow(x, y): return float(x) ** float(y)
def radians(x): return x * (pi / 180)
def degrees(x): return x * (180 / pi)
def isnan(x): return x != x
def isinf(x): return abs(x) == inf
def isfinite(x): return abs(x) < inf
def isclose(a, b, *, rel_tol=1e-9, abs_tol=0.0):
    return a == b or inf > abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)
def prod(iterable, *, start=1):
    for factor in iterable: start = start * factor
    return start
def factorial(n):
    if n < 0: raise ValueError('factorial() not defined for negative values')
    return prod(range(1, n + 1))
def isqrt(n):
    root = int(sqrt(n))
    return root - (root * root > n)
def gcd(a=0, *others):
    for b in others:
        while b: a, b = b, a % b
    return abs(a)
def lcm(a=1, *others):
    for b in others: a = a and b and a // gcd(a, b) * b
    return abs(a)
)py";

constexpr std::string_view kFunctools = R"py(
class partial:
    def __init__(self, func, /, *args, **keywords):
        self.func, self.args, self.keywords = func, args, keywords
    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **(self.keywords | keywords))
def reduce(function, iterable, *initial):
    items = [*initial, *iterable]
    if not items: raise TypeError('reduce() of empty iterable with no initial value')
    result = items[0]
    for item in items[1:]: result = function(result, item)
    return result
def wraps(wrapped): return lambda wrapper: wrapper
)py";

constexpr std::string_view kItertools = R"py(
class _Chain:
    def __call__(self, *iterables): return self.from_iterable(iterables)
    def from_iterable(self, iterables): return (item for items in iterables for item in items)
chain = _Chain()
def count(start=0, step=1): return (start + i * step for i in range(1 << 62))
def repeat(item, times=1 << 62): return (item for _ in range(times))
def cycle(iterable):
    items = list(iterable)
    return chain.from_iterable(repeat(items) if items else ())
def islice(iterable, *bounds):
    chosen = range(1 << 62)[slice(*bounds)]
    return (item for i, item in zip(range(chosen.stop), iterable) if i in chosen)
def product(*iterables, repeat=1):
    rows = [()]
    for items in [tuple(each) for each in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in items]
    return iter(rows)
def accumulate(iterable, func=lambda a, b: a + b, *, initial=None):
    totals = [] if initial is None else [initial]
    for item in iterable: totals.append(func(totals[-1], item) if totals else item)
    return iter(totals)
def pairwise(iterable):
    items = list(iterable)
    return zip(items, items[1:])
)py";

constexpr std::string_view kOperator = R"py(
def add(a, b): return a + b
def sub(a, b): return a - b
def mul(a, b): return a * b
def itemgetter(index): return lambda items: items[index]
)py";

constexpr std::string_view kDataclasses = R"py(
class field:
    def __init__(self, *, default=NotImplemented, default_factory=None):
        self.make = default_factory or (lambda: default)
def _record(cls, names, defaults):
    def __init__(self, *args, **kwargs):
        if len(args) > len(names): raise TypeError(f'{cls.__name__}() got too many arguments')
        for i, name in enumerate(names):
            value = args[i] if i < len(args) else kwargs.pop(name, defaults.get(name, field()))
            value = value.make() if isinstance(value, field) else value
            if value is NotImplemented:
                raise TypeError(f'{cls.__name__}() is missing the required argument {name!r}')
            setattr(self, name, value)
        for name in kwargs:
            raise TypeError(f'{cls.__name__}() got an unexpected keyword argument {name!r}')
        if hasattr(self, '__post_init__'): self.__post_init__()
    def __repr__(self):
        return cls.__name__ + '(' + ', '.join(f'{n}={getattr(self, n)!r}' for n in names) + ')'
    cls.__init__, cls.__repr__, cls._fields = __init__, __repr__, names
    cls._values = lambda self: tuple(getattr(self, name) for name in names)
    cls.__hash__ = lambda self: hash(self._values())
    return cls
def dataclass(cls=None, *, frozen=False):
    if cls is None: return dataclass
    names = tuple(dict.fromkeys(getattr(cls, '_fields', ()) + cls.__annotations__))
    cls.__eq__ = lambda a, b: type(a) is type(b) and a._values() == b._values()
    return _record(cls, names, {name: getattr(cls, name) for name in names if hasattr(cls, name)})
def asdict(record): return dict(zip(record._fields, record._values()))
def replace(record, **changes): return type(record)(**(asdict(record) | changes))
)py";

constexpr std::string_view kCollections = R"py(
from dataclasses import _record, asdict, replace
OrderedDict = dict
def namedtuple(typename, field_names, *, defaults=()):
    if isinstance(field_names, str): field_names = field_names.replace(',', ' ').split()
    class Record:
        def __len__(self): return len(self._fields)
        def __iter__(self): return iter(self._values())
        def __getitem__(self, index): return self._values()[index]
        def __eq__(self, other): return other == self._values()
        _asdict, _replace = asdict, replace
    Record.__name__ = typename
    return _record(Record, tuple(field_names), dict(zip(field_names[::-1], defaults[::-1])))
)py";

constexpr std::string_view kCopy = R"py(
def copy(x): return x.copy() if isinstance(x, (list, dict, set)) else deepcopy(x)
def deepcopy(x):
    if isinstance(x, dict): return {key: deepcopy(item) for key, item in x.items()}
    if isinstance(x, (list, tuple, set)): return type(x)(deepcopy(item) for item in x)
    if hasattr(x, '__copy__'): return x.__copy__()
    if hasattr(x, '__dict__'): raise TypeError('scripts cannot copy an instance of a class')
    return x
)py";

// Hints are not evaluated, but an alias such as `Shape = Tuple[int, ...]` is.
constexpr std::string_view kTyping = R"py(
Any = Callable = Final = Iterable = Iterator = Literal = Mapping = object
Optional = Sequence = Type = Union = object
Dict, List, Set, Tuple = dict, list, set, tuple
TYPE_CHECKING = False
def TypeVar(*args, **kwargs): return object
def cast(hint, value): return value
)py";

constexpr Native kObjectMethods[] = {
    {"__init__", "self", [](Interpreter&, Arguments&) { return Value::None(); }}};

constexpr Native kFloatMethods[] = {{"is_integer", "self", [](Interpreter&, Arguments& a) {
                                       return Value::Bool(std::fmod(a[0].real(), 1) == 0);
                                     }}};

constexpr Native kIntMethods[] = {{"bit_length", "self", [](Interpreter& in, Arguments& a) {
                                     const int64_t magnitude = ToInt(Operate(in, Op::kAbs, a[0]));
                                     return Value::Int(std::bit_width(uint64_t(magnitude)));
                                   }}};

}  // namespace

Library StandardLibrary() {
  Library library = {.modules = {{"builtins", BuiltinFunctions(), kBuiltins},
                                 {"math", MathFunctions(), kMath},
                                 {"functools", {}, kFunctools},
                                 {"itertools", {}, kItertools},
                                 {"operator", {}, kOperator},
                                 {"copy", {}, kCopy},
                                 {"dataclasses", {}, kDataclasses},
                                 {"collections", {}, kCollections},
                                 {"typing collections.abc", {}, kTyping}},
                     .methods = {{"str", TextMethods()},
                                 {"list", ListMethods()},
                                 {"dict", DictMethods()},
                                 {"tuple", TupleMethods()},
                                 {"set", SetMethods()},
                                 {"int", kIntMethods},
                                 {"float", kFloatMethods},
                                 {"object", kObjectMethods}},
                     .constructors = BuiltinConstructors(),
                     .preimported = {}};
  AddHousekeepingModules(library);
  return library;
}

}  // namespace shapewright::script
