"""MXNet's Module, for prediction."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from ._absent import members_of
from ._disk import Path
from ._predictor import Contexts, Predictor, one_context
from .base import MXNetError, NotSupported
from .io import DataBatch, DataDesc
from .model import Params, load_checkpoint, read_params, save_checkpoint, write_params
from .ndarray.functions import array, concatenate
from .ndarray.ndarray import NDArray
from .symbol.symbol import Shape, Symbol

__getattr__ = members_of(__name__)
__path__: list[str] = []  # In MXNet it is a package, whose module of the same name can be imported.


def _described(shapes: Iterable[Any] | None) -> list[DataDesc]:
    return [shape if isinstance(shape, DataDesc) else DataDesc(*shape) for shape in shapes or ()]


class Module:
    """A symbol with its weights. It binds again by itself when the size of the input changes."""

    def __init__(
        self,
        symbol: Symbol,
        data_names: Sequence[str] = ("data",),
        label_names: Sequence[str] | None = ("softmax_label",),
        logger: object = None,
        context: Contexts = None,
        work_load_list: object = None,
        fixed_param_names: object = None,
        state_names: Sequence[str] | None = None,
        group2ctxs: object = None,
        compression_params: object = None,
    ) -> None:
        if state_names:
            raise NotSupported.of("`state_names`; pass the states as data")
        arguments = symbol.list_arguments()
        for name in data_names:
            if name not in arguments:
                raise ValueError(
                    f"data_names has `{name}`, but the symbol's first input is `{arguments[0]}`"
                )
        self.symbol = symbol
        self.data_names = list(data_names)
        self.label_names = [name for name in label_names or () if name in arguments]
        self.output_names = symbol.list_outputs()
        self.data_shapes: list[DataDesc] = []
        self.label_shapes: list[DataDesc] | None = None
        self.binded = self.for_training = False
        self._context = one_context(context)
        self._predictor: Predictor | None = None
        self._outputs: list[NDArray] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_outputs": []}

    @staticmethod
    def load(
        prefix: str, epoch: int, load_optimizer_states: bool = False, **kwargs: Any
    ) -> "Module":
        symbol, arg_params, aux_params = load_checkpoint(prefix, epoch)
        module = Module(symbol, **kwargs)
        module.set_params(arg_params, aux_params, allow_extra=True)
        return module

    def save_checkpoint(
        self,
        prefix: str,
        epoch: int,
        save_optimizer_states: bool = False,
        remove_amp_cast: bool = True,
    ) -> None:
        save_checkpoint(prefix, epoch, self.symbol, *self.get_params())

    def load_params(self, fname: Path) -> None:
        self.set_params(*read_params(fname))

    def save_params(self, fname: Path) -> None:
        write_params(fname, *self.get_params())

    def prepare(self, data_batch: DataBatch, sparse_row_id_fn: object = None) -> None:
        """Only sparse weights need this."""

    def bind(
        self,
        data_shapes: Iterable[Any],
        label_shapes: Iterable[Any] | None = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: "Module | None" = None,
        grad_req: object = "write",
    ) -> None:
        """Checks the shapes. Memory is taken at the first forward."""
        self._context._open()
        self.reshape(data_shapes, label_shapes)
        self.binded, self.for_training = True, for_training
        if shared_module is not None:
            self._predictor = Predictor(self.symbol, shared_module._ready.weights, self._context)

    def reshape(
        self, data_shapes: Iterable[Any], label_shapes: Iterable[Any] | None = None
    ) -> None:
        described = _described(data_shapes)
        if sorted(desc.name for desc in described) != sorted(self.data_names):
            raise ValueError(f"the data is {described}, but data_names is {self.data_names}")
        self.symbol.infer_shape_partial(**dict(described))
        self.data_shapes, self.label_shapes = described, _described(label_shapes) or None

    @property
    def output_shapes(self) -> list[tuple[str, Shape]]:
        shapes = self.symbol.infer_shape_partial(**dict(self.data_shapes))[1]
        return list(zip(self.output_names, shapes, strict=True))

    @property
    def params_initialized(self) -> bool:
        return self._predictor is not None

    # Scripts reach for these three, though MXNet keeps them private.
    _symbol = property(lambda self: self.symbol)
    _arg_params = property(lambda self: self.get_params()[0])
    _aux_params = property(lambda self: self.get_params()[1])

    @property
    def _ready(self) -> Predictor:
        if self._predictor is None:
            raise MXNetError("the module has no weights: call set_params first")
        return self._predictor

    def set_params(
        self,
        arg_params: Mapping[str, NDArray] | None,
        aux_params: Mapping[str, NDArray] | None,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        """Copies the weights. One that is missing is an error at the latest when it is read."""
        if self._predictor is not None and not force_init:
            return
        given = {**(arg_params or {}), **(aux_params or {})}
        weights = dict(self._predictor.weights) if self._predictor else {}
        learned = set(self.symbol._handle.list_weights())
        for name in self.symbol.list_inputs():
            if name in self.data_names or name in self.label_names:
                continue
            if name in given:
                weights[name] = array(given[name], self._context)
            elif name in learned and not allow_missing:
                raise MXNetError(f"{name} is not presented")
        self._predictor = Predictor(self.symbol, weights, self._context)

    def init_params(
        self,
        initializer: object = None,
        arg_params: Mapping[str, NDArray] | None = None,
        aux_params: Mapping[str, NDArray] | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        if arg_params is None and self._predictor is None:
            raise NotSupported.of("initialisers to draw weights from")
        self.set_params(arg_params, aux_params, allow_missing, force_init)

    def get_params(self) -> tuple[Params, Params]:
        weights, states = self._ready.weights, set(self.symbol.list_auxiliary_states())
        arguments = {name: weight for name, weight in weights.items() if name not in states}
        return arguments, {name: weight for name, weight in weights.items() if name in states}

    def forward(self, data_batch: DataBatch, is_train: bool | None = None) -> None:
        self._run(data_batch, self.for_training if is_train is None else is_train)

    def _run(self, data_batch: DataBatch, trains: bool) -> list[NDArray]:
        """Gives the outputs too, since another thread may replace the module's at once."""
        if not self.binded:
            raise MXNetError("the module is not bound: call bind first")
        inputs = {
            desc.name: data for desc, data in zip(self.data_shapes, data_batch.data, strict=True)
        }
        dtypes = {desc.name: desc.dtype for desc in self.data_shapes}
        for desc, label in zip(
            self.label_shapes or (), getattr(data_batch, "label", None) or (), strict=False
        ):
            if desc.name in self.label_names:
                inputs[desc.name], dtypes[desc.name] = label, desc.dtype
        outputs = self._outputs = self._ready.run(inputs, dtypes, trains)
        self.data_shapes = [
            DataDesc(d.name, inputs[d.name].shape, d.dtype, d.layout) for d in self.data_shapes
        ]
        return outputs

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return self._outputs if merge_multi_context else [[output] for output in self._outputs]

    def iter_predict(
        self, eval_data: Any, num_batch: int | None = None, reset: bool = True
    ) -> Iterator[tuple[list[NDArray], int, DataBatch]]:
        if reset:
            eval_data.reset()
        for position, batch in enumerate(itertools.islice(eval_data, num_batch)):
            outputs = self._run(batch, False)
            yield [out[: len(out) - (batch.pad or 0)] for out in outputs], position, batch

    def predict(
        self,
        eval_data: Any,
        num_batch: int | None = None,
        merge_batches: bool = True,
        reset: bool = True,
        always_output_list: bool = False,
    ) -> Any:
        """The outputs for a DataIter, or the first output for one array."""
        if isinstance(eval_data, NDArray | np.ndarray):
            return self._run(DataBatch([eval_data]), self.for_training)[0]  # type: ignore[list-item]
        batches = [outputs for outputs, _, _ in self.iter_predict(eval_data, num_batch, reset)]
        if not batches or not merge_batches:
            return batches
        merged = [concatenate(parts, always_copy=False) for parts in zip(*batches, strict=True)]
        return merged if always_output_list or len(merged) > 1 else merged[0]

    def fit(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotSupported.of("training")

    backward = forward_backward = update = init_optimizer = score = fit
    update_metric = get_input_grads = install_monitor = fit
