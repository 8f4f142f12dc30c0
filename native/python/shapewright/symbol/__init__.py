"""Symbols, and the operators that make them."""

from typing import TYPE_CHECKING

from .._operators import serve
from . import _internal as _internal
from . import contrib as contrib
from . import image as image
from . import linalg as linalg
from . import op as op
from . import random as random
from .functions import *  # noqa: F403
from .shapes import Shapes as Shapes
from .symbol import Builder as _Builder
from .symbol import Symbol as Symbol

if TYPE_CHECKING:
    from .op import *  # noqa: F403

serve(__name__, _Builder)
