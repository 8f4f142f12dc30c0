#include "core/script/mxnet/modules.h"

namespace shapewright::script {
namespace {

// The Python package has this text as a module too, so it is typed, and within the scripts' subset.
// Nodes get MXNet's names, and are made in its order, so that its checkpoints fit them.
constexpr std::string_view kRnn = R"py("""Recurrent cells, which make MXNet's graphs."""

from typing import Any
import shapewright as mx
import shapewright.symbol as S

def _is_merged(steps: Any) -> bool: return isinstance(steps, S.Symbol)
def _arranged(steps: Any, length: int, layout: str, merge: Any, split: Any = S.split) -> Any:
    axis = layout.find('T')
    if _is_merged(steps):
        if merge is not False: return steps
        return list(split(steps, axis=axis, num_outputs=length, squeeze_axis=1))
    assert length is None or len(steps) == length, 'there must be an input for each step'
    return S.Concat(*[S.expand_dims(s, axis=axis) for s in steps], dim=axis) if merge else steps
def _squash(x: Any, function: Any, **kwargs: Any) -> Any:
    return function(x, **kwargs) if callable(function) else S.Activation(x, function, **kwargs)
_GATES = {'lstm': ['_i', '_f', '_c', '_o'], 'gru': ['_r', '_z', '_o']}

class RNNParams:
    """Variables by name, which cells may share."""
    def __init__(self, prefix: str = '') -> None:
        self._prefix = prefix
        self._params: dict[str, Any] = {}
    def get(self, name: str, **kwargs: Any) -> Any:
        name = self._prefix + name
        if name not in self._params: self._params[name] = S.var(name, **kwargs)
        return self._params[name]

class BaseRNNCell:
    _cells: Any = ()
    def __init__(self, prefix: str = '', params: Any = None) -> None:
        self._prefix, self._params = prefix, params or RNNParams(prefix)
        self.reset()
    def reset(self) -> None:
        self._counter = self._init_counter = -1
        for cell in self._cells: cell.reset()
    def __call__(self, inputs: Any, states: Any) -> Any:
        raise NotImplementedError(f'a {type(self).__name__} takes no single step; use unroll')
    @property
    def params(self) -> Any: return self._params
    @property
    def state_info(self) -> Any: return [info for cell in self._cells for info in cell.state_info]
    @property
    def state_shape(self) -> Any: return [info['shape'] for info in self.state_info]
    def begin_state(self, func: Any = S.zeros, **kwargs: Any) -> Any:
        if self._cells: return [s for cell in self._cells for s in cell.begin_state(func, **kwargs)]
        first, infos = self._init_counter + 1, self.state_info
        self._init_counter += len(infos)
        return [func(name=f'{self._prefix}begin_state_{first + i}', **(kwargs | (info or {})))
                for i, info in enumerate(infos)]
    def unroll(self, length: int, inputs: Any, begin_state: Any = None, layout: str = 'NTC',
               merge_outputs: Any = None) -> Any:
        """The outputs of all the steps, as one symbol or as a list, and the last states."""
        self.reset()
        states = self.begin_state() if begin_state is None else begin_state
        return self._unroll(length, inputs, states, layout, merge_outputs)
    def unpack_weights(self, args: Any) -> Any:
        """The same weights, with an array for each gate."""
        for cell in self._cells: args = cell.unpack_weights(args)
        return dict(args)
    def pack_weights(self, args: Any) -> Any:
        for cell in self._cells: args = cell.pack_weights(args)
        return dict(args)
    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merge: Any) -> Any:
        inputs, outputs = _arranged(inputs, length, layout, False), []
        for t in range(length):
            output, states = self(inputs[t], states)
            outputs.append(output)
        return _arranged(outputs, length, layout, merge), states
    def _get_activation(self, inputs: Any, activation: Any, **kwargs: Any) -> Any:
        return _squash(inputs, activation, **kwargs)
    def _adopt(self, cell: Any) -> None:
        self._cells = [*self._cells, cell]
        self.params._params.update(cell.params._params)
    def _shares(self, states: Any) -> Any:
        rest = iter(states)
        return [(cell, [next(rest) for _ in cell.state_info]) for cell in self._cells]

_WEIGHTS = [('i2h', '_weight'), ('h2h', '_weight'), ('i2h', '_bias'), ('h2h', '_bias')]
class _GatedCell(BaseRNNCell):
    _step: Any
    _gates, _states, _infix, _layout = [''], 1, '', 'NC'
    _function: Any = 'tanh'
    _split: Any = {}
    def _start(self, num_hidden: int, prefix: str, params: Any, inits: Any = [None] * 4) -> None:
        BaseRNNCell.__init__(self, prefix, params)
        self._num_hidden = num_hidden
        self._shape: Any = (0, num_hidden)
        for (side, kind), init in zip(_WEIGHTS, inits): self.params.get(side + kind, init=init)
    @property
    def state_info(self) -> Any:
        return [{'shape': self._shape, '__layout__': self._layout} for _ in range(self._states)]
    def _sums(self, side: str, name: str, size: int, *inputs: Any) -> Any:
        return S.FullyConnected(*inputs, num_hidden=size, name=name + self._infix + side)  # type: ignore[misc]
    def __call__(self, inputs: Any, states: Any) -> Any:
        self._counter += 1
        name, size = f'{self._prefix}t{self._counter}_', len(self._gates) * self._num_hidden
        sums = [self._sums(side, name, size, x, self.params.get(side + '_weight'),
                           self.params.get(side + '_bias'))
                for side, x in (('i2h', inputs), ('h2h', states[0]))]
        h, *rest = self._step(name, *sums, states)
        return h, [h, *rest]
    def unpack_weights(self, args: Any) -> Any:
        args, size = dict(args), self._num_hidden
        for side, kind in _WEIGHTS:
            whole = args.pop(self._prefix + side + kind)
            for i, gate in enumerate(self._gates):
                args[self._prefix + side + gate + kind] = whole[i * size:(i + 1) * size].copy()
        return args
    def pack_weights(self, args: Any) -> Any:
        args = dict(args)
        for side, kind in _WEIGHTS:
            parts = [args.pop(self._prefix + side + gate + kind) for gate in self._gates]
            args[self._prefix + side + kind] = mx.nd.concat(*parts, dim=0)
        return args
class RNNCell(_GatedCell):
    def __init__(self, num_hidden: int, activation: Any = 'tanh', prefix: str = 'rnn_',
                 params: Any = None) -> None:
        self._start(num_hidden, prefix, params)
        self._function = activation
    def _step(self, name: str, x: Any, h: Any, states: Any) -> Any:
        return [_squash(x + h, self._function, name=name + 'out')]
class LSTMCell(_GatedCell):
    _gates, _states = _GATES['lstm'], 2
    def __init__(self, num_hidden: int, prefix: str = 'lstm_', params: Any = None,
                 forget_bias: float = 1.0) -> None:
        self._start(num_hidden, prefix, params, [None, None, mx.init.LSTMBias(forget_bias), None])
    def _step(self, name: str, x: Any, h: Any, states: Any) -> Any:
        parts = S.split(x + h, 4, name=name + 'slice', **self._split)
        i, f, c, o = [_squash(part, self._function if gate == 'c' else 'sigmoid', name=name + gate)
                      for gate, part in zip('ifco', parts)]
        c = S.elemwise_add(f * states[1], i * c, name=name + 'state')
        return S.elemwise_mul(o, _squash(c, self._function), name=name + 'out'), c
class GRUCell(_GatedCell):
    _gates, _infix = _GATES['gru'], '_'
    def __init__(self, num_hidden: int, prefix: str = 'gru_', params: Any = None) -> None:
        self._start(num_hidden, prefix, params)
    def _step(self, name: str, x: Any, h: Any, states: Any) -> Any:
        x, h = S.split(x, 3, name=name + '_i2h_slice'), S.split(h, 3, name=name + '_h2h_slice')
        r, z = [_squash(x[i] + h[i], 'sigmoid', name=f'{name}_{g}_act') for i, g in enumerate('rz')]
        new = _squash(x[2] + r * h[2], self._function, name=name + '_h_act')
        return [S.elemwise_add((1.0 - z) * new, z * states[0], name=name + 'out')]

def _leaky(x: Any, **kwargs: Any) -> Any: return S.LeakyReLU(x, act_type='leaky', slope=0.2, **kwargs)
class BaseConvRNNCell(_GatedCell):
    _usual_prefix = ''
    def __init__(self, input_shape: Any, num_hidden: int, h2h_kernel: Any = (3, 3),
                 h2h_dilate: Any = (1, 1), i2h_kernel: Any = (3, 3), i2h_stride: Any = (1, 1),
                 i2h_pad: Any = (1, 1), i2h_dilate: Any = (1, 1),
                 i2h_weight_initializer: Any = None, h2h_weight_initializer: Any = None,
                 i2h_bias_initializer: Any = 'zeros', h2h_bias_initializer: Any = 'zeros',
                 activation: Any = _leaky, prefix: Any = None, params: Any = None,
                 conv_layout: str = 'NCHW') -> None:
        assert all(k % 2 for k in h2h_kernel), 'h2h_kernel must be odd'
        self._start(num_hidden, self._usual_prefix if prefix is None else prefix, params,
                    [i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer,
                     h2h_bias_initializer])
        pad = tuple(d * (k - 1) // 2 for d, k in zip(h2h_dilate, h2h_kernel))
        self._windows: Any = {
            'i2h': dict(kernel=i2h_kernel, stride=i2h_stride, pad=i2h_pad, dilate=i2h_dilate),
            'h2h': dict(kernel=h2h_kernel, stride=(1, 1), pad=pad, dilate=h2h_dilate)}
        self._function, self._layout = activation, conv_layout
        self._split = {'axis': conv_layout.find('C')}
        probe = self._sums('i2h', '', num_hidden, S.var('data'))
        self._shape = (0, *probe.infer_shape(data=input_shape)[1][0][1:])
    def _sums(self, side: str, name: str, size: int, *inputs: Any) -> Any:
        return S.Convolution(*inputs, **self._windows[side] | dict(
            num_filter=size, layout=self._layout, name=name + side if name else None))
class ConvRNNCell(BaseConvRNNCell, RNNCell): _usual_prefix = 'ConvRNN_'
class ConvLSTMCell(BaseConvRNNCell, LSTMCell): _usual_prefix = 'ConvLSTM_'
class ConvGRUCell(BaseConvRNNCell, GRUCell): _usual_prefix = 'ConvGRU_'

class FusedRNNCell(BaseRNNCell):
    """Layers in one RNN operator."""
    def __init__(self, num_hidden: int, num_layers: int = 1, mode: str = 'lstm',
                 bidirectional: bool = False, dropout: float = 0.0, get_next_state: bool = False,
                 forget_bias: float = 1.0, prefix: Any = None, params: Any = None) -> None:
        super().__init__(mode + '_' if prefix is None else prefix, params)
        self._size, self._layers, self._mode, self._dropout = num_hidden, num_layers, mode, dropout
        self._directions = 'lr' if bidirectional else 'l'
        self._settings: Any = dict(state_size=num_hidden, num_layers=num_layers, mode=mode,
                                   p=dropout, bidirectional=bidirectional,
                                   state_outputs=get_next_state)
        self._parameter = self.params.get('parameters', init=mx.init.FusedRNN(
            None, num_hidden, num_layers, mode, bidirectional, forget_bias))
    @property
    def state_info(self) -> Any:
        shape = self._layers * len(self._directions), 0, self._size
        return [{'shape': shape, '__layout__': 'LNC'} for _ in range(1 + (self._mode == 'lstm'))]
    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merge: Any) -> Any:
        def swapped(x: Any) -> Any: return x if layout[0] == 'T' else S.swapaxes(x, dim1=0, dim2=1)
        merged = swapped(_arranged(inputs, length, layout, True))
        outputs, *states = S.RNN(*[merged, self._parameter, *states],
                                 **self._settings | {'name': self._prefix + 'rnn'})
        if states: outputs._set_attr(__layout__='LNC')
        return _arranged(swapped(outputs), length, layout, merge), states
    def _pieces(self, features: int) -> Any:
        """The name, shape and size of each part of the parameters, in their order."""
        pieces, size = [], self._size
        for kind in 'weight', 'bias':
            for layer in range(self._layers):
                widths = {'i2h': size * len(self._directions) if layer else features, 'h2h': size}
                pieces += [(f'{self._prefix}{way}{layer}_{side}{gate}_{kind}',
                            *(((size,), size) if kind == 'bias' else ((size, width), size * width)))
                           for way in self._directions for side, width in widths.items()
                           for gate in _GATES.get(self._mode, [''])]
        return pieces
    def unpack_weights(self, args: Any) -> Any:
        args, at = dict(args), 0
        whole = args.pop(self._parameter.name)
        least, more = [sum(piece[2] for piece in self._pieces(n)) for n in (0, 1)]
        features, rest = divmod(whole.size - least, more - least)
        assert features > 0 and not rest, 'the parameters have the wrong size for this cell'
        for name, shape, size in self._pieces(features):
            args[name] = whole[at:at + size].reshape(shape).copy()
            at += size
        return args
    def pack_weights(self, args: Any) -> Any:
        args = dict(args)
        pieces = self._pieces(args[self._pieces(0)[0][0]].shape[1])
        parts = [args.pop(name).reshape((size,)) for name, _, size in pieces]
        return args | {self._parameter.name: mx.nd.concat(*parts, dim=0)}
    def unfuse(self) -> Any:
        """Cells that compute the same, and can take single steps."""
        def cell(prefix: str) -> Any:
            if self._mode not in _GATES: return RNNCell(self._size, self._mode[4:], prefix)
            return (LSTMCell if self._mode == 'lstm' else GRUCell)(self._size, prefix)
        stack = SequentialRNNCell()
        for i in range(self._layers):
            if i and self._dropout > 0:
                stack.add(DropoutCell(self._dropout, f'{self._prefix}_dropout{i - 1}_'))
            first, *other = [cell(f'{self._prefix}{way}{i}_') for way in self._directions]
            stack.add(BidirectionalCell(first, other[0], None, f'{self._prefix}bi_l{i}_')
                      if other else first)
        return stack

class SequentialRNNCell(BaseRNNCell):
    def __init__(self, params: Any = None) -> None: super().__init__('', params)
    def add(self, cell: Any) -> None: self._adopt(cell)
    def _chain(self, x: Any, states: Any, apply: Any) -> Any:
        left = []
        for cell, own in self._shares(states):
            x, own = apply(cell, x, own)
            left += own
        return x, left
    def __call__(self, inputs: Any, states: Any) -> Any:
        return self._chain(inputs, states, lambda c, x, s: c(x, s))
    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merge: Any) -> Any:
        merges = iter([None] * (len(self._cells) - 1) + [merge])
        return self._chain(inputs, states, lambda c, x, s: c.unroll(length, x, s, layout, next(merges)))
class DropoutCell(BaseRNNCell):
    def __init__(self, dropout: float, prefix: str = 'dropout_', params: Any = None) -> None:
        super().__init__(prefix, params)
        self.dropout = dropout
    def __call__(self, inputs: Any, states: Any) -> Any:
        return S.Dropout(inputs, p=self.dropout) if self.dropout > 0 else inputs, states
    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merge: Any) -> Any:
        inputs = _arranged(inputs, length, layout, merge)
        if _is_merged(inputs): return self(inputs, [])
        return super()._unroll(length, inputs, states, layout, merge)
class ModifierCell(BaseRNNCell):
    def __init__(self, base_cell: Any) -> None:
        super().__init__('', base_cell.params)
        self.base_cell, self._cells = base_cell, [base_cell]
class ZoneoutCell(ModifierCell):
    def __init__(self, base_cell: Any, zoneout_outputs: float = 0.0,
                 zoneout_states: float = 0.0) -> None:
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states
    def reset(self) -> None:
        self._counter = self._init_counter = -1  # As in MXNet, the inner cell counts on.
        self.prev_output: Any = None
    def __call__(self, inputs: Any, states: Any) -> Any:
        def mixed(p: float, new: Any, old: Any) -> Any:
            return S.where(S.Dropout(S.ones_like(new), p=p), new, old) if p else new
        output, fresh = self.base_cell(inputs, states)
        before = S.zeros((0, 0)) if self.prev_output is None else self.prev_output
        self.prev_output = mixed(self.zoneout_outputs, output, before)
        return self.prev_output, [mixed(self.zoneout_states, a, b) for a, b in zip(fresh, states)]
class ResidualCell(ModifierCell):
    def _add(self, y: Any, x: Any) -> Any: return S.elemwise_add(y, x, name=y.name + '_plus_residual')
    def __call__(self, inputs: Any, states: Any) -> Any:
        output, states = self.base_cell(inputs, states)
        return self._add(output, inputs), states
    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merge: Any) -> Any:
        y, states = self.base_cell.unroll(length, inputs, states, layout, merge)
        x = _arranged(inputs, length, layout, _is_merged(y))
        return self._add(y, x) if _is_merged(y) else list(map(self._add, y, x)), states
class BidirectionalCell(BaseRNNCell):
    def __init__(self, l_cell: Any, r_cell: Any, params: Any = None,
                 output_prefix: str = 'bi_') -> None:
        super().__init__(output_prefix, params)
        for cell in l_cell, r_cell: self._adopt(cell)
    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merge: Any) -> Any:
        inputs = _arranged(inputs, length, layout, False)
        (forth, a), (back, b) = [cell.unroll(length, inputs[::step], own, layout, merge)
                                 for (cell, own), step in zip(self._shares(states), (1, -1))]
        if _is_merged(forth) and _is_merged(back):
            back = S.reverse(back, axis=layout.find('T'))
            return S.Concat(forth, back, dim=2, name=self._prefix + 'out'), [a, b]
        forth, back = [_arranged(steps, length, layout, False, S.SliceChannel) for steps in (forth, back)]
        return [S.Concat(*pair, dim=1, name=f'{self._prefix}t{t}')
                for t, pair in enumerate(zip(forth, back[::-1]))], [a, b]
)py";

}  // namespace

ModuleDefinition RnnModule() { return {"mxnet.rnn mxnet.rnn.rnn_cell", {}, kRnn}; }

}  // namespace shapewright::script
