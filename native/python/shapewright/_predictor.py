"""A network with its weights, at whatever input size comes. Each kind of model wraps one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _core
from .context import Context, current_context
from .ndarray._memory import assume_lent_weights_changed
from .ndarray.ndarray import NDArray
from .symbol.symbol import Symbol

Contexts = Context | Sequence[Context] | None


def one_context(ctx: Contexts) -> Context:
    """Of several devices, the first takes the whole batch."""
    return ctx if isinstance(ctx, Context) else ctx[0] if ctx else current_context()


class Predictor:
    def __init__(self, symbol: Symbol, weights: Mapping[str, NDArray], ctx: Contexts) -> None:
        self.symbol = symbol
        self.weights = dict(weights)
        self.ctx = one_context(ctx)
        self._networks: dict[object, _core.Network] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Predictor, (self.symbol, self.weights, self.ctx)

    def _network(self, dtypes: dict[str, Any], trains: bool) -> _core.Network:
        """As in MXNet, the weights are converted to the dtypes that the inputs call for."""
        arguments, _, states = self.symbol._dtypes(dtypes)
        names = self.symbol.list_arguments() + self.symbol.list_auxiliary_states()
        weights = {
            name: self.weights[name]
            .astype(dtype or self.weights[name].dtype, copy=False)
            ._as_weight()
            for name, dtype in zip(names, arguments + states, strict=True)
            if name in self.weights and name not in dtypes
        }
        return _core.Network(self.symbol._handle, self.ctx._open(), weights, list(dtypes), trains)

    def run(
        self, inputs: Mapping[str, Any], dtypes: Mapping[str, Any], trains: bool = False
    ) -> list[NDArray]:
        """Gives new arrays. An input that `dtypes` lacks is converted to float32."""
        arrays = [
            np.require(
                array._data if isinstance(array, NDArray) else array,
                dtypes.get(name, np.float32),
                ["C", "A"],
            )
            for name, array in inputs.items()
        ]
        key = (trains, *inputs, *[array.dtype for array in arrays])
        if key not in self._networks:
            types = {name: array.dtype for name, array in zip(inputs, arrays, strict=True)}
            self._networks[key] = self._network(types, bool(trains))
        assume_lent_weights_changed()
        return [NDArray(array, self.ctx) for array in self._networks[key].run(arrays, True)]
