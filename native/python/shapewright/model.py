"""Checkpoints, and MXNet's first kind of model."""

import itertools
from collections import namedtuple
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import numpy as np

from ._disk import Path
from ._predictor import Contexts, Predictor
from .base import MXNetError, NotSupported
from .ndarray import files
from .ndarray.ndarray import NDArray
from .symbol.functions import load
from .symbol.symbol import Symbol

Params = dict[str, NDArray]
BatchEndParam = namedtuple("BatchEndParam", ["epoch", "nbatch", "eval_metric", "locals"])


def load_params(prefix: str, epoch: int) -> tuple[Params, Params]:
    """The arguments and the auxiliary states in `prefix-0000.params`."""
    return read_params(f"{prefix}-{epoch:04d}.params")


def read_params(path: Path) -> tuple[Params, Params]:
    saved = files.load(path) or {}
    if isinstance(saved, list):
        raise MXNetError(f"{path} holds arrays with no names")
    states = {name[4:]: array for name, array in saved.items() if name.startswith("aux:")}
    others = {
        name.removeprefix("arg:"): a for name, a in saved.items() if not name.startswith("aux:")
    }
    return others, states


def write_params(
    path: Path, arg_params: Mapping[str, NDArray], aux_params: Mapping[str, NDArray]
) -> None:
    named = {f"arg:{name}": array for name, array in arg_params.items()}
    files.save(path, named | {f"aux:{name}": array for name, array in aux_params.items()})


def load_checkpoint(prefix: str, epoch: int) -> tuple[Symbol, Params, Params]:
    return load(f"{prefix}-symbol.json"), *load_params(prefix, epoch)


def save_checkpoint(
    prefix: str,
    epoch: int,
    symbol: Symbol | None,
    arg_params: Mapping[str, NDArray],
    aux_params: Mapping[str, NDArray],
    remove_amp_cast: bool = True,
) -> None:
    write_params(f"{prefix}-{epoch:04d}.params", arg_params, aux_params)
    if symbol is not None:
        symbol.save(f"{prefix}-symbol.json")


def _batches_of(examples: Any, size: int) -> Iterator[tuple[list[Any], list[Any], int]]:
    """The data, the labels and the padding. As in MXNet, an array's labels are zeros."""
    for start in range(0, len(examples), size):
        part = examples[start : start + size]
        yield [part], [np.zeros(len(part), np.float32)], 0


def _unpadded(arrays: list[Any], pad: int) -> list[Any]:
    return [array[: len(array) - pad] for array in arrays]


def _merged(batches: list[list[Any]]) -> Any:
    parts = zip(*batches, strict=True)
    merged = batches[0] if len(batches) == 1 else list(map(np.concatenate, parts))
    return merged[0] if len(merged) == 1 else merged


class FeedForward:
    """Predicts from NumPy arrays of any size."""

    def __init__(
        self,
        symbol: Symbol,
        ctx: Contexts = None,
        num_epoch: object = None,
        epoch_size: object = None,
        optimizer: object = None,
        initializer: object = None,
        numpy_batch_size: int = 128,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_extra_params: bool = False,
        begin_epoch: int = 0,
        **kwargs: object,
    ) -> None:
        self.symbol, self.ctx = symbol, ctx
        self.arg_params, self.aux_params = arg_params or {}, aux_params or {}
        self.numpy_batch_size, self.begin_epoch = numpy_batch_size, begin_epoch
        self._predictor: Predictor | None = None

    @staticmethod
    def load(prefix: str, epoch: int, ctx: Contexts = None, **kwargs: Any) -> "FeedForward":
        symbol, arguments, states = load_checkpoint(prefix, epoch)
        return FeedForward(
            symbol, ctx, arg_params=arguments, aux_params=states, begin_epoch=epoch, **kwargs
        )

    def save(self, prefix: str, epoch: int | None = None, remove_amp_cast: bool = True) -> None:
        chosen = self.begin_epoch if epoch is None else epoch
        save_checkpoint(prefix, chosen, self.symbol, self.arg_params, self.aux_params)

    def _run(self, inputs: dict[str, Any], dtypes: dict[str, Any]) -> list[Any]:
        if self._predictor is None:
            weights = {
                k: v
                for k, v in (self.arg_params | self.aux_params).items()
                if not k.endswith("label")
            }
            self._predictor = Predictor(self.symbol, weights, self.ctx)
        return [output._data for output in self._predictor.run(inputs, dtypes)]

    def predict(
        self, X: Any, num_batch: int | None = None, return_data: bool = False, reset: bool = True
    ) -> Any:
        """A NumPy array for each output, of an array of examples or of a DataIter.

        With `return_data` it gives the outputs, the data and the labels."""
        if not hasattr(X, "provide_data"):
            dtypes = {"data": X.dtype} if isinstance(X, NDArray) else {"data": np.float32}
            batches = _batches_of(X, self.numpy_batch_size)
        else:
            if reset:
                X.reset()
            dtypes = {desc[0]: getattr(desc, "dtype", np.float32) for desc in X.provide_data}
            batches = ((batch.data, batch.label, batch.pad or 0) for batch in X)
        outputs, data, labels = [], [], []
        for inputs, label, pad in itertools.islice(batches, num_batch):
            outputs.append(
                _unpadded(self._run(dict(zip(dtypes, inputs, strict=True)), dtypes), pad)
            )
            if return_data:
                data.append(_unpadded(list(map(np.array, inputs, dtypes.values())), pad))
                labels.append(_unpadded(list(map(np.array, label or ())), pad))
        if not outputs:
            raise MXNetError("there are no examples to predict from")
        return tuple(map(_merged, (outputs, data, labels))) if return_data else _merged(outputs)

    def fit(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotSupported.of("training")

    score = create = fit
