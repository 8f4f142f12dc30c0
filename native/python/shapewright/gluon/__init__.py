"""Of Gluon, only SymbolBlock, which runs what `export` wrote."""

from .._absent import members_of
from .block import SymbolBlock as SymbolBlock

__getattr__ = members_of(__name__)
