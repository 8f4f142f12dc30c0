#include "core/script/interpreter/protocols.h"
#include "core/script/library/library.h"
#include "core/script/mxnet/modules.h"
#include "core/script/mxnet/session.h"
#include "core/script/mxnet/symbols.h"

namespace shapewright::script {
namespace {

constexpr std::string_view kMxnet = R"py(
import mxnet.symbol as _sym
from builtins import MXNetError
__version__ = '1.9.1'
class _Scope:
    def __enter__(self):
        _sym._open_scope(self._scope)
        return self
    def __exit__(self, *error): _sym._close_scope(self._scope)
class AttrScope(_Scope):
    def __init__(self, **kwargs): self._scope = kwargs
class Context:
    def __init__(self, device_type, device_id=0):
        self.device_type, self.device_id = device_type, device_id
    def __repr__(self): return f'{self.device_type}({self.device_id})'
    def __eq__(self, other): return repr(self) == repr(other)
    def __enter__(self): return self
    def __exit__(self, *error): pass
def cpu(device_id=0): return Context('cpu', device_id)
def gpu(device_id=0): return Context('gpu', device_id)
current_context = cpu
)py";

constexpr std::string_view kName = R"py(
class NameManager(mx._Scope):
    _scope = ''
class Prefix(NameManager):
    def __init__(self, prefix): self._scope = prefix
)py";

constexpr std::string_view kInitializer = R"py(
class Initializer:
    def __init__(self, **kwargs): self._kwargs = kwargs
    def dumps(self):
        text = repr([type(self).__name__.lower(), self._kwargs]).replace("'", '"')
        return text.replace('None', 'null').replace('True', 'true').replace('False', 'false')
    _plain = dumps
class Zero(Initializer): pass
class One(Initializer): pass
class Bilinear(Initializer): pass
class Constant(Initializer):
    def __init__(self, value): super().__init__(value=value)
class Uniform(Initializer):
    def __init__(self, scale=0.07): super().__init__(scale=scale)
class Normal(Initializer):
    def __init__(self, sigma=0.01): super().__init__(sigma=sigma)
class Orthogonal(Initializer):
    def __init__(self, scale=1.414, rand_type='uniform'):
        super().__init__(scale=scale, rand_type=rand_type)
class Xavier(Initializer):
    def __init__(self, rnd_type='uniform', factor_type='avg', magnitude=3):
        super().__init__(rnd_type=rnd_type, factor_type=factor_type, magnitude=magnitude)
class MSRAPrelu(Initializer):
    def __init__(self, factor_type='avg', slope=0.25):
        super().__init__(factor_type=factor_type, slope=slope)
class LSTMBias(Initializer):
    def __init__(self, forget_bias=1.0): super().__init__(forget_bias=forget_bias)
class FusedRNN(Initializer):
    def __init__(self, init, num_hidden, num_layers, mode, bidirectional=False, forget_bias=1.0):
        super().__init__(init=None, num_hidden=num_hidden, num_layers=num_layers, mode=mode,
                         bidirectional=bidirectional, forget_bias=forget_bias)
)py";

// Operators are members of this module too, so its code must not use the built-ins that share a
// name with one, such as `max`.
constexpr std::string_view kSymbol = R"py(
import mxnet.symbol as _sym
import mxnet.executor as _executor
def zeros(shape, dtype=None, **kwargs):
    return _sym._zeros(shape=shape, dtype=dtype or 'float32', **kwargs)
def ones(shape, dtype=None, **kwargs):
    return _sym._ones(shape=shape, dtype=dtype or 'float32', **kwargs)
def full(shape, val, dtype=None, **kwargs):
    return _sym._full(shape=shape, dtype=dtype or 'float32', value=float(val), **kwargs)
def eye(N, M=0, k=0, dtype=None, **kwargs):
    return _sym._eye(N=N, M=M, k=k, dtype=dtype or 'float32', **kwargs)
def arange(start, stop=None, step=1.0, repeat=1, infer_range=False, name=None, dtype=None):
    return _sym._arange(start=start, stop=stop, step=step, repeat=repeat,
                        infer_range=infer_range, name=name, dtype=dtype or 'float32')
def linspace(start, stop, num, endpoint=True, name=None, dtype=None):
    return _sym._linspace(start=start, stop=stop, num=num, endpoint=endpoint, name=name,
                          dtype=dtype or 'float32')
def split_v2(ary, indices_or_sections, axis=0, squeeze_axis=False):
    is_count = isinstance(indices_or_sections, int)
    return _sym._split_v2(ary, indices=[] if is_count else [0, *indices_or_sections], axis=axis,
                          squeeze_axis=squeeze_axis, sections=is_count and indices_or_sections or 0)
class _SymbolMethods:
    split_v2 = split_v2
    def __copy__(self): return _aside(self)
    def bind(self, ctx, args, args_grad=None, grad_req='write', aux_states=None):
        return _executor.Executor(self, args, aux_states or [])
    def simple_bind(self, ctx=None, grad_req='write', type_dict=None, **kwargs):
        return _executor._allocate(self, kwargs, type_dict or {})
    def eval(self, ctx=None, **kwargs): return self.bind(ctx, kwargs).forward()
)py";

constexpr std::string_view kRandomSymbol = R"py(
def _draw(name, parameters, shape, dtype, kwargs):
    kwargs |= {key: v for key, v in [('shape', shape), ('dtype', dtype)] if v is not None}
    kind = '_sample_' if isinstance(parameters[0], mx.sym.Symbol) else '_random_'
    return getattr(mx.sym, kind + name)(*parameters, **kwargs)
def uniform(low=0, high=1, shape=None, dtype=None, **kwargs):
    return _draw('uniform', [low, high], shape, dtype, kwargs)
def normal(loc=0, scale=1, shape=None, dtype=None, **kwargs):
    return _draw('normal', [loc, scale], shape, dtype, kwargs)
def randn(*shape, **kwargs): return normal(shape=shape, **kwargs)
def randint(low, high, shape=None, dtype=None, **kwargs):
    return _draw('randint', [low, high], shape, dtype, kwargs)
def poisson(lam=1, shape=None, dtype=None, **kwargs):
    return _draw('poisson', [lam], shape, dtype, kwargs)
def exponential(scale=1, shape=None, dtype=None, **kwargs):
    return _draw('exponential', [1.0 / scale], shape, dtype, kwargs)
def gamma(alpha=1, beta=1, shape=None, dtype=None, **kwargs):
    return _draw('gamma', [alpha, beta], shape, dtype, kwargs)
def __getattr__(name): return getattr(mx.sym, '_random_' + name, None)
)py";

constexpr std::string_view kRandom = R"py(
def __getattr__(name):
    draw = getattr(mx.sym.random, name, None)
    return draw and mx.nd._eager(draw)
)py";

Value Seed(Interpreter& in, Arguments& a) {
  Session::Of(in).seed = static_cast<uint64_t>(ToInt(a[0]));
  Session::Of(in).forwards = 0;
  return Value::None();
}

Value StopForExecutor(Interpreter& /*in*/, std::string_view module, std::string_view /*name*/) {
  throw Failure{.message = module == "mxnet.rnn" || module == "mxnet.operator"
                               ? Fill("this script uses `mx{}`, which needs the executor",
                                      {module.substr(module.find('.'))})
                               : "this script uses arrays, which need the executor",
                .code = "no-executor"};
}

constexpr Native kSeeding[] = {{"seed", "seed_state ctx?", Seed}};
constexpr Native kVisualization[] = {
    {"print_summary", "symbol shape? line_length? positions?", PrintSummary}};

ModuleDefinition WithOperators(std::string_view names, Natives natives = {},
                               std::string_view source = {}) {
  return {names,
          natives,
          source,
          FindOperatorInModule,
          ListOperatorsInModule,
          FindRareOperatorInModule};
}

Library MakeLibrary() {
  Library library = StandardLibrary();
  AddNumpyModules(library);
  library.modules.insert(
      library.modules.end(),
      {{"mxnet shapewright mxnet.base mxnet.context mxnet.attribute", {}, kMxnet},
       WithOperators("mxnet.symbol mxnet.sym mxnet.symbol.op mxnet.symbol._internal "
                     "mxnet.symbol.symbol",
                     SymbolFunctions(), kSymbol),
       WithOperators("mxnet.symbol.contrib mxnet.contrib.sym mxnet.contrib.symbol"),
       WithOperators("mxnet.symbol.linalg"),
       WithOperators("mxnet.symbol.image"),
       {"mxnet.contrib"},
       {"mxnet.symbol.random", {}, kRandomSymbol},
       {"mxnet.name", {}, kName},
       {"mxnet.initializer mxnet.init", {}, kInitializer},
       {"mxnet.visualization mxnet.viz", kVisualization},
       {"mxnet.ndarray mxnet.nd mxnet.executor numpy._arrays", {}, {}, StopForExecutor},
       {"mxnet.rnn mxnet.rnn.rnn_cell", {}, {}, StopForExecutor},
       {"mxnet.operator", {}, {}, StopForExecutor},
       {"mxnet.random mxnet.ndarray.random", kSeeding, kRandom}});
  library.preimported["mx"] = "mxnet";
  return library;
}

}  // namespace

const Library& InferringLibrary() {
  static const Library library = MakeLibrary();
  return library;
}

}  // namespace shapewright::script
