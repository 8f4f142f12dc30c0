"""An exported network."""

import os
import re
from collections.abc import Sequence
from typing import Any

from .._absent import members_of
from .._disk import Path
from .._predictor import Contexts, Predictor
from ..base import MXNetError, NotSupported
from ..model import save_checkpoint
from ..ndarray import files
from ..ndarray.ndarray import NDArray
from ..symbol.functions import Group, load, var
from ..symbol.symbol import Symbol

__getattr__ = members_of(__name__)


class Parameter:
    """A weight. Writes to its `data()` reach the block."""

    def __init__(self, name: str, value: NDArray) -> None:
        self.name, self.shape, self.dtype = name, value.shape, value.dtype
        self._value = value

    def data(self, ctx: object = None) -> NDArray:
        return self._value

    def set_data(self, data: NDArray) -> None:
        data.copyto(self._value)


class ParameterDict(dict[str, Parameter]):
    def __init__(self, block: "SymbolBlock", parameters: dict[str, Parameter]) -> None:
        super().__init__(parameters)
        self.reset_ctx, self.load = block.reset_ctx, block.load_parameters


class SymbolBlock:
    """Called with an array for each input, of any size, it gives the outputs."""

    def __init__(
        self,
        outputs: Symbol | Sequence[Symbol],
        inputs: Symbol | Sequence[Symbol],
        params: None = None,
    ) -> None:
        self._inputs = Group(inputs).list_outputs()
        self._predictor = Predictor(Group(outputs), {}, None)

    @staticmethod
    def imports(
        symbol_file: Path,
        input_names: str | Sequence[str],
        param_file: Path | None = None,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
    ) -> "SymbolBlock":
        names = [input_names] if isinstance(input_names, str) else input_names
        block = SymbolBlock(load(symbol_file), [var(name) for name in names])
        if param_file is not None:
            block.load_parameters(param_file, ctx, allow_missing)
        return block

    def load_parameters(
        self,
        filename: Path,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
    ) -> None:
        saved = files.load(filename)
        named = saved.items() if isinstance(saved, dict) else ()
        weights = {name.removeprefix("arg:").removeprefix("aux:"): array for name, array in named}
        symbol = self._predictor.symbol
        for name in symbol._handle.list_weights():
            if name not in weights and name not in self._inputs and not allow_missing:
                raise MXNetError(f"the weight `{name}` is missing from {os.fspath(filename)}")
        self._predictor = Predictor(symbol, weights, ctx)

    load_params = load_parameters

    def save_parameters(self, filename: Path, deduplicate: bool = False) -> None:
        files.save(filename, {name: weight.data() for name, weight in self.params.items()})

    def initialize(self, *args: object, force_reinit: bool = False, **kwargs: object) -> None:
        """As in MXNet, loaded weights stay as they are."""
        if force_reinit or not self._predictor.weights:
            raise NotSupported.of("initialisers to draw weights from")

    @property
    def params(self) -> ParameterDict:
        return self.collect_params()

    def collect_params(self, select: str | None = None) -> ParameterDict:
        """The loaded weights, or those whose names match the regular expression."""
        weights = self._predictor.weights
        names = [name for name in self._predictor.symbol.list_inputs() if name in weights]
        return ParameterDict(
            self, {n: Parameter(n, weights[n]) for n in names if re.match(select or "", n)}
        )

    def reset_ctx(self, ctx: Contexts) -> None:
        self._predictor = Predictor(self._predictor.symbol, self._predictor.weights, ctx)

    def export(self, path: str, epoch: int = 0, remove_amp_cast: bool = True) -> None:
        symbol = self._predictor.symbol
        arguments = {name: weight.data() for name, weight in self.collect_params().items()}
        states = {n: arguments.pop(n) for n in symbol.list_auxiliary_states() if n in arguments}
        save_checkpoint(path, epoch, symbol, arguments, states)

    def hybridize(self, *args: object, **kwargs: object) -> None:
        """It always runs as a whole."""

    def __call__(self, *args: Any) -> Any:
        if len(args) != len(self._inputs):
            raise ValueError(f"the block takes {len(self._inputs)} inputs, but gets {len(args)}")
        inputs = dict(zip(self._inputs, args, strict=True))
        if all(isinstance(value, Symbol) for value in args):
            return self._predictor.symbol(**inputs)
        dtypes = {name: value.dtype for name, value in inputs.items() if isinstance(value, NDArray)}
        outputs = self._predictor.run(inputs, dtypes)
        return outputs[0] if len(outputs) == 1 else outputs

    forward = __call__
