"""Recurrent cells, and their checkpoints. The build writes `rnn_cell`, which scripts share."""

from collections.abc import Iterable
from typing import Any

from .._absent import members_of
from ..model import Params, load_checkpoint, save_checkpoint
from ..symbol.symbol import Symbol
from .rnn_cell import *  # noqa: F403
from .rnn_cell import BaseRNNCell

__getattr__ = members_of(__name__)

_Cells = BaseRNNCell | Iterable[BaseRNNCell]


def _listed(cells: _Cells) -> Iterable[BaseRNNCell]:
    return [cells] if isinstance(cells, BaseRNNCell) else cells


def save_rnn_checkpoint(
    cells: _Cells, prefix: str, epoch: int, symbol: Symbol, arg_params: Params, aux_params: Params
) -> None:
    """With an array for each gate, so that fused and plain cells can both load it."""
    for cell in _listed(cells):
        arg_params = cell.unpack_weights(arg_params)
    save_checkpoint(prefix, epoch, symbol, arg_params, aux_params)


def load_rnn_checkpoint(cells: _Cells, prefix: str, epoch: int) -> tuple[Symbol, Params, Params]:
    symbol, arguments, states = load_checkpoint(prefix, epoch)
    for cell in _listed(cells):
        arguments = cell.pack_weights(arguments)
    return symbol, arguments, states


def encode_sentences(
    sentences: Iterable[Iterable[Any]],
    vocab: dict[Any, int] | None = None,
    invalid_label: int = -1,
    invalid_key: str = "\n",
    start_label: int = 0,
    unknown_token: str | None = None,
) -> tuple[list[list[int]], dict[Any, int]]:
    """Each word's number, and the vocabulary. A given one grows only by `unknown_token`."""
    numbers = {invalid_key: invalid_label} if vocab is None else vocab
    fresh = start_label

    def number_of(word: Any) -> int:
        nonlocal fresh
        if word not in numbers:
            if vocab is not None and not unknown_token:
                raise AssertionError(f"Unknown token {word}")
            word = unknown_token or word
            fresh += fresh == invalid_label
            numbers[word], fresh = fresh, fresh + 1
        return numbers[word]

    return [list(map(number_of, sentence)) for sentence in sentences], numbers
