"""A symbol that is bound to its arrays."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from . import _core
from .base import MXNetError, NotSupported
from .context import Context
from .ndarray._memory import assume_lent_weights_changed
from .ndarray.functions import zeros
from .ndarray.ndarray import NDArray
from .symbol.symbol import Shape, Symbol

Arrays = Sequence[NDArray] | Mapping[str, NDArray]


def _by_name(what: str, names: list[str], arrays: Arrays) -> dict[str, NDArray]:
    if isinstance(arrays, Mapping):
        if missing := [name for name in names if name not in arrays]:
            raise ValueError(f"key `{missing[0]}` is missing in `{what}`")
        arrays = [arrays[name] for name in names]
    if len(arrays) != len(names):
        raise ValueError(f"`{what}` has {len(arrays)} arrays, but the symbol takes {len(names)}")
    if not all(isinstance(array, NDArray) for array in arrays):
        raise TypeError("Only accept list of NDArrays or dict of str to NDArray")
    if len(set(names)) < len(names):
        raise MXNetError(f"two variables are called `{Counter(names).most_common(1)[0][0]}`")
    return dict(zip(names, arrays, strict=True))


def _shapes_of_variables(symbol: Symbol, given: dict[str, Any]) -> dict[str, Shape]:
    arguments, _, states = symbol.infer_shape_partial(**given)
    names = symbol.list_arguments() + symbol.list_auxiliary_states()
    shapes = dict(zip(names, arguments + states, strict=True))
    for name, shape in shapes.items():
        if shape is None or -1 in shape or not (_core.is_np_shape() or (shape and all(shape))):
            raise MXNetError(f"cannot bind, since nothing settles the shape of `{name}`: {shape}")
    return shapes


def _start_of(array: NDArray, shape: Shape) -> NDArray:
    return array._view(array._data.reshape(-1)[: math.prod(shape)].reshape(shape))


def allocate(
    symbol: Symbol,
    ctx: Context,
    shapes: dict[str, Any],
    dtypes: dict[str, Any],
    shared: dict[str, NDArray],
) -> "Executor":
    """With zeros for the variables that `shared` lacks."""
    arguments, _, states = symbol._dtypes(dtypes)
    names = symbol.list_arguments() + symbol.list_auxiliary_states()
    types = dict(zip(names, arguments + states, strict=True))
    arrays = {
        name: shared[name] if name in shared else zeros(shape, ctx, types[name])
        for name, shape in _shapes_of_variables(symbol, shapes).items()
    }
    return Executor(symbol, ctx, arrays, arrays)


class Executor:
    """`Symbol.bind` and `simple_bind` make one. Each forward overwrites its `outputs`."""

    def __init__(
        self,
        symbol: Symbol,
        ctx: Context,
        args: Arrays,
        aux_states: Arrays,
        networks: dict[bool, _core.Network] | None = None,
    ) -> None:
        if not isinstance(ctx, Context):
            raise TypeError("Context type error")
        self.arg_dict = _by_name("args", symbol.list_arguments(), args)
        self.aux_dict = _by_name("aux_states", symbol.list_auxiliary_states(), aux_states)
        self.arg_arrays = list(self.arg_dict.values())
        self.aux_arrays = list(self.aux_dict.values())
        self.grad_arrays = [None] * len(self.arg_arrays)
        self.grad_dict = dict.fromkeys(self.arg_dict)
        self._symbol = symbol
        self._ctx = ctx
        self._inputs = self.arg_dict | self.aux_dict
        self._weights = {name: self._inputs.pop(name) for name in symbol._handle.list_weights()}
        self._networks = {} if networks is None else networks  # By whether they train.
        self._inferring = self._bind(False)
        self._training: _core.Executor | None = None
        self.outputs = [NDArray(array, ctx) for array in self._inferring.outputs()]
        self._borrows_outputs = False

    def _bind(self, trains: bool) -> _core.Executor:
        if trains not in self._networks:
            weights = {name: array._as_weight() for name, array in self._weights.items()}
            self._networks[trains] = _core.Network(
                self._symbol._handle, self._ctx._open(), weights, list(self._inputs), trains
            )
        return self._networks[trains].bind([array._data for array in self._inputs.values()])

    def __reduce__(self) -> tuple[object, ...]:
        return Executor, (self._symbol, self._ctx, self.arg_arrays, self.aux_arrays)

    @property
    def output_dict(self) -> dict[str, NDArray]:
        return dict(zip(self._symbol.list_outputs(), self.outputs, strict=True))

    def forward(self, is_train: bool = False, **kwargs: Any) -> list[NDArray]:
        """Copies `kwargs` to the arguments of those names, and runs. Other threads go on."""
        for name, array in kwargs.items():
            if name not in self.arg_dict:
                raise TypeError(f"Unknown argument {name}")
            if array.shape != self.arg_dict[name].shape:
                raise ValueError(
                    f"`{name}` is bound as {self.arg_dict[name].shape}, not {array.shape}"
                )
            self.arg_dict[name][...] = array
        assume_lent_weights_changed()
        if is_train:
            self._training = self._training or self._bind(True)
        running = self._training if is_train and self._training else self._inferring
        if fresh := running.run():  # Their sizes depend on values.
            self.outputs[:] = [NDArray(array, self._ctx) for array in fresh]
        elif is_train or self._borrows_outputs:
            for output, result in zip(self.outputs, running.outputs(), strict=True):
                output._data[...] = result
        for output in self.outputs:
            if output._shared is not None:
                output._shared.note_write()
        return self.outputs

    def backward(self, out_grads: object = None, is_train: bool = True) -> NoReturn:
        raise NotSupported.of("gradients")

    def copy_params_from(
        self,
        arg_params: Mapping[str, NDArray],
        aux_params: Mapping[str, NDArray] | None = None,
        allow_extra_params: bool = False,
    ) -> None:
        for given, own in (arg_params, self.arg_dict), (aux_params or {}, self.aux_dict):
            for name, array in given.items():
                if name in own:
                    array.copyto(own[name])
                elif not allow_extra_params:
                    raise ValueError(f"the executor has no variable `{name}`")

    def reshape(
        self, partial_shaping: bool = False, allow_up_sizing: bool = False, **kwargs: Shape
    ) -> "Executor":
        """An executor for other input shapes, which shares the weights and their packed forms.

        As in MXNet, an input or an output that fits in this one's memory lies there."""
        arrays = self.arg_dict | self.aux_dict
        keeps_weights = True
        for name, shape in _shapes_of_variables(self._symbol, kwargs).items():
            old = arrays[name]
            if shape == old.shape:
                continue
            if name not in kwargs and not partial_shaping:
                raise MXNetError(
                    f"the shape of `{name}` would change too; allow that with partial_shaping"
                )
            if math.prod(shape) > old.size and not allow_up_sizing:
                raise MXNetError(f"`{name}` would grow; allow that with allow_up_sizing")
            fits = math.prod(shape) <= old.size
            arrays[name] = _start_of(old, shape) if fits else zeros(shape, self._ctx, old.dtype)
            keeps_weights &= name not in self._weights
        reshaped = Executor(
            self._symbol, self._ctx, arrays, arrays, self._networks if keeps_weights else None
        )
        pairs = list(zip(self.outputs, reshaped.outputs, strict=True))
        if all(new.size <= old.size for old, new in pairs):
            reshaped.outputs = [_start_of(old, new.shape) for old, new in pairs]
            reshaped._borrows_outputs = True
        return reshaped

    def get_optimized_symbol(self) -> Symbol:
        """Layers are fused below the level of symbols, so this is the one that was bound."""
        return self._symbol

    def set_monitor_callback(self, callback: object, monitor_all: bool = False) -> NoReturn:
        raise NotSupported.of("monitors; bind `get_internals()` to see every tensor")

    def debug_str(self) -> str:
        return (
            f"{self._symbol.debug_str()}Total {self._inferring.arena_bytes() >> 20} MB allocated\n"
        )
