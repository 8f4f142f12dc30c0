"""Batches, and an iterator over arrays."""

from collections import namedtuple
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._absent import members_of
from .ndarray.functions import array
from .ndarray.ndarray import NDArray

__getattr__ = members_of(__name__)
__path__: list[str] = []  # In MXNet it is a package, whose module of the same name can be imported.


class DataDesc(namedtuple("DataDesc", ["name", "shape"])):
    """Unpacks as a name and a shape."""

    dtype: Any
    layout: str | None

    def __new__(
        cls, name: str, shape: tuple[int, ...], dtype: Any = np.float32, layout: str | None = "NCHW"
    ) -> "DataDesc":
        made = super().__new__(cls, name, shape)
        made.dtype, made.layout = dtype, layout
        return made

    def __repr__(self) -> str:
        return f"DataDesc[{self.name},{self.shape},{self.dtype},{self.layout}]"

    @staticmethod
    def get_batch_axis(layout: str | None) -> int:
        return 0 if layout is None else layout.find("N")

    @staticmethod
    def get_list(shapes: Any, types: Any) -> list["DataDesc"]:
        """Of pairs of a name and a shape, and of a name and a dtype."""
        dtypes = dict(types or ())
        return [DataDesc(name, shape, dtypes.get(name, np.float32)) for name, shape in shapes]


@dataclass(eq=False)
class DataBatch:
    """`pad` counts the examples at the end that only fill the batch."""

    data: list[NDArray]
    label: list[NDArray] | None = None
    pad: int | None = None
    index: Any = None
    bucket_key: Any = None
    provide_data: Any = None
    provide_label: Any = None

    def __str__(self) -> str:
        data, labels = ([x.shape for x in part or ()] for part in (self.data, self.label))
        return f"DataBatch: data shapes: {data} label shapes: {labels or None}"


class DataIter:
    """The base of iterators. A subclass defines `next`, or else `iter_next` and the getters."""

    def __init__(self, batch_size: int = 0) -> None:
        self.batch_size = batch_size

    def __iter__(self) -> "DataIter":
        return self

    def __next__(self) -> DataBatch:
        return self.next()

    def next(self) -> DataBatch:
        if not self.iter_next():
            raise StopIteration
        return DataBatch(self.getdata(), self.getlabel(), self.getpad(), self.getindex())

    def reset(self) -> None:
        pass

    def iter_next(self) -> bool:
        return False

    def getdata(self) -> Any:
        return None

    def getlabel(self) -> Any:
        return None

    def getpad(self) -> int | None:
        return None

    def getindex(self) -> Any:
        return None


def _named(arrays: Any, name: str) -> list[tuple[str, Any]]:
    if arrays is None:
        return []
    if not isinstance(arrays, Mapping):
        listed = arrays if isinstance(arrays, list) else [arrays]
        arrays = {name if len(listed) == 1 else f"_{i}_{name}": a for i, a in enumerate(listed)}
    return sorted(
        (key, value if isinstance(value, NDArray) else array(value))
        for key, value in arrays.items()
    )


class NDArrayIter(DataIter):
    """Batches of an array, or of a list or a dict of them.

    A last batch that is short is filled from the start ("pad"), dropped ("discard"), or kept for
    the next pass ("roll_over")."""

    def __init__(
        self,
        data: Any,
        label: Any = None,
        batch_size: int = 1,
        shuffle: bool = False,
        last_batch_handle: str = "pad",
        data_name: str = "data",
        label_name: str = "softmax_label",
        layout: str = "NCHW",
    ) -> None:
        if batch_size < 1 or last_batch_handle not in ("pad", "discard", "roll_over"):
            raise ValueError(
                "batch_size must be positive, and last_batch_handle pad, discard or roll_over"
            )
        super().__init__(batch_size)
        self.data, self.label = _named(data, data_name), _named(label, label_name)
        self.shuffle, self.last_batch_handle, self.layout = shuffle, last_batch_handle, layout
        self.num_data = len(self.data[0][1])
        self.hard_reset()

    def _described(self, arrays: list[tuple[str, Any]]) -> list[DataDesc]:
        return [
            DataDesc(name, (self.batch_size, *a.shape[1:]), a.dtype, self.layout)
            for name, a in arrays
        ]

    @property
    def provide_data(self) -> list[DataDesc]:
        return self._described(self.data)

    @property
    def provide_label(self) -> list[DataDesc]:
        return self._described(self.label)

    def hard_reset(self) -> None:
        self._left = self._batch = np.arange(0)
        self.reset()

    def reset(self) -> None:
        self._order = (
            np.random.permutation(self.num_data) if self.shuffle else np.arange(self.num_data)
        )
        rolls = self.last_batch_handle == "roll_over" and len(self._left) < self.batch_size
        self._carried = len(self._left) if rolls else 0
        self._left = np.concatenate([self._left[: self._carried], self._order])

    def iter_next(self) -> bool:
        missing = max(self.batch_size - len(self._left), 0)
        if missing == self.batch_size or (missing and self.last_batch_handle != "pad"):
            return False
        self._batch = np.concatenate(
            [self._left[: self.batch_size], np.resize(self._order, missing)]
        )
        self._left = self._left[self.batch_size :]
        self._pad, self._carried = missing or self._carried, 0
        return True

    def getdata(self) -> list[NDArray]:
        return [values[self._batch] for _, values in self.data]

    def getlabel(self) -> list[NDArray]:
        return [values[self._batch] for _, values in self.label]

    def getpad(self) -> int:
        return self._pad
