#include "core/script/mxnet/modules.h"

namespace shapewright::script {
namespace {

// Nodes get MXNet's names, and are made in its order, so that its checkpoints fit them.
constexpr std::string_view kRnn = R"py(
import mxnet.symbol as S
def _is_merged(steps): return isinstance(steps, S.Symbol)
def _arranged(steps, length, layout, merge, split=S.split):
    axis = layout.find('T')
    if merge is False and _is_merged(steps):
        return list(split(steps, axis=axis, num_outputs=length, squeeze_axis=1))
    if merge and not _is_merged(steps):
        return S.Concat(*[S.expand_dims(step, axis=axis) for step in steps], dim=axis)
    return steps
def _squash(x, function, name=None):
    return function(x, name=name) if callable(function) else S.Activation(x, function, name=name)

class RNNParams:
    def __init__(self, prefix=''): self._prefix, self._made = prefix, {}
    def get(self, name, **kwargs):
        return self._made.setdefault(name, S.var(self._prefix + name, **kwargs))
class BaseRNNCell:
    _cells = ()
    def __init__(self, prefix='', params=None):
        self._prefix, self.params = prefix, params or RNNParams(prefix)
        self.reset()
    def reset(self):
        self._counter = self._init_counter = -1
        for cell in self._cells: cell.reset()
    @property
    def state_info(self): return [info for cell in self._cells for info in cell.state_info]
    @property
    def state_shape(self): return [info['shape'] for info in self.state_info]
    def begin_state(self, func=S.zeros, **kwargs):
        if self._cells: return [s for cell in self._cells for s in cell.begin_state(func, **kwargs)]
        first, infos = self._init_counter + 1, self.state_info
        self._init_counter += len(infos)
        return [func(name=f'{self._prefix}begin_state_{first + i}', **(kwargs | info))
                for i, info in enumerate(infos)]
    def unroll(self, length, inputs, begin_state=None, layout='NTC', merge_outputs=None):
        self.reset()
        states = self.begin_state() if begin_state is None else begin_state
        return self._unroll(length, inputs, states, layout, merge_outputs)
    def _unroll(self, length, inputs, states, layout, merge):
        inputs, outputs = _arranged(inputs, length, layout, False), []
        for t in range(length):
            output, states = self(inputs[t], states)
            outputs.append(output)
        return _arranged(outputs, length, layout, merge), states
    def _shares(self, states):
        rest = iter(states)
        return [(cell, [next(rest) for _ in cell.state_info]) for cell in self._cells]

class _GatedCell(BaseRNNCell):
    _gates, _states, _infix, _forget = 1, 1, '', None
    def __init__(self, num_hidden, prefix, params):
        super().__init__(prefix, params)
        self._size = num_hidden
    @property
    def state_info(self): return [{'shape': (0, self._size), '__layout__': 'NC'}] * self._states
    def __call__(self, inputs, states):
        self._counter += 1
        name = f'{self._prefix}t{self._counter}_'
        def dense(x, side, init=None):
            return S.FullyConnected(
                x, self.params.get(side + '_weight'), self.params.get(side + '_bias', init=init),
                num_hidden=self._gates * self._size, name=name + self._infix + side)
        h, *rest = self._step(name, dense(inputs, 'i2h', self._forget), dense(states[0], 'h2h'), states)
        return h, [h, *rest]
class RNNCell(_GatedCell):
    def __init__(self, num_hidden, activation='tanh', prefix='rnn_', params=None):
        super().__init__(num_hidden, prefix, params)
        self._function = activation
    def _step(self, name, x, h, states): return [_squash(x + h, self._function, name + 'out')]
class LSTMCell(_GatedCell):
    _gates, _states = 4, 2
    def __init__(self, num_hidden, prefix='lstm_', params=None, forget_bias=1.0):
        super().__init__(num_hidden, prefix, params)
        self._forget = mx.init.LSTMBias(forget_bias)
    def _step(self, name, x, h, states):
        i, f, c, o = [_squash(part, 'tanh' if gate == 'c' else 'sigmoid', name + gate)
                      for gate, part in zip('ifco', S.split(x + h, 4, name=name + 'slice'))]
        c = S.elemwise_add(f * states[1], i * c, name=name + 'state')
        return S.elemwise_mul(o, _squash(c, 'tanh'), name=name + 'out'), c
class GRUCell(_GatedCell):
    _gates, _infix = 3, '_'
    def __init__(self, num_hidden, prefix='gru_', params=None):
        super().__init__(num_hidden, prefix, params)
    def _step(self, name, x, h, states):
        x, h = [S.split(sums, 3, name=sums.name + '_slice') for sums in (x, h)]
        r, z = [_squash(x[i] + h[i], 'sigmoid', f'{name}_{gate}_act') for i, gate in enumerate('rz')]
        new = _squash(x[2] + r * h[2], 'tanh', name + '_h_act')
        return [S.elemwise_add((1.0 - z) * new, z * states[0], name=name + 'out')]

class FusedRNNCell(BaseRNNCell):
    def __init__(self, num_hidden, num_layers=1, mode='lstm', bidirectional=False, dropout=0.0,
                 get_next_state=False, forget_bias=1.0, prefix=None, params=None):
        super().__init__(mode + '_' if prefix is None else prefix, params)
        self._infos = [{'shape': (num_layers << bidirectional, 0, num_hidden), '__layout__': 'LNC'}]
        self._infos *= 2 if mode == 'lstm' else 1
        self._settings = dict(state_size=num_hidden, num_layers=num_layers, mode=mode, p=dropout,
                              bidirectional=bidirectional, state_outputs=get_next_state)
    @property
    def state_info(self): return self._infos
    def _unroll(self, length, inputs, states, layout, merge):
        def swapped(x): return x if layout[0] == 'T' else S.swapaxes(x, dim1=0, dim2=1)
        outputs, *states = S.RNN(
            swapped(_arranged(inputs, length, layout, True)), self.params.get('parameters'), *states,
            name=self._prefix + 'rnn', **self._settings)
        return _arranged(swapped(outputs), length, layout, merge), states

class SequentialRNNCell(BaseRNNCell):
    def __init__(self):
        super().__init__()
        self._cells = []
    def add(self, cell): self._cells.append(cell)
    def _chain(self, x, states, apply):
        left = []
        for cell, own in self._shares(states):
            x, own = apply(cell, x, own)
            left += own
        return x, left
    def __call__(self, inputs, states): return self._chain(inputs, states, lambda c, x, s: c(x, s))
    def _unroll(self, length, inputs, states, layout, merge):
        merges = iter([None] * (len(self._cells) - 1) + [merge])
        return self._chain(inputs, states, lambda c, x, s: c.unroll(length, x, s, layout, next(merges)))
class DropoutCell(BaseRNNCell):
    def __init__(self, dropout, prefix='dropout_', params=None):
        super().__init__(prefix, params)
        self.dropout = dropout
    def __call__(self, inputs, states):
        return S.Dropout(inputs, p=self.dropout) if self.dropout > 0 else inputs, states
    def _unroll(self, length, inputs, states, layout, merge):
        inputs = _arranged(inputs, length, layout, merge)
        if _is_merged(inputs): return self(inputs, [])
        return super()._unroll(length, inputs, states, layout, merge)
class ResidualCell(BaseRNNCell):
    def __init__(self, base_cell):
        super().__init__()
        self._cells = [base_cell]
    def _add(self, y, x): return S.elemwise_add(y, x, name=y.name + '_plus_residual')
    def __call__(self, inputs, states):
        output, states = self._cells[0](inputs, states)
        return self._add(output, inputs), states
    def _unroll(self, length, inputs, states, layout, merge):
        y, states = self._cells[0].unroll(length, inputs, states, layout, merge)
        x = _arranged(inputs, length, layout, _is_merged(y))
        return self._add(y, x) if _is_merged(y) else list(map(self._add, y, x)), states
class BidirectionalCell(BaseRNNCell):
    def __init__(self, l_cell, r_cell, *, output_prefix='bi_'):
        super().__init__(output_prefix)
        self._cells = [l_cell, r_cell]
    def _unroll(self, length, inputs, states, layout, merge):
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
