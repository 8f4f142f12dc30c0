"""Arrays, on which the operators run at once."""

from typing import TYPE_CHECKING

from .._operators import serve
from . import _internal as _internal
from . import contrib as contrib
from . import image as image
from . import linalg as linalg
from . import op as op
from . import random as random
from ._eager import Eager as _Eager
from .arithmetic import *  # noqa: F403
from .files import *  # noqa: F403
from .functions import *  # noqa: F403
from .ndarray import NDArray as NDArray

if TYPE_CHECKING:
    from .op import *  # noqa: F403

serve(__name__, _Eager)
