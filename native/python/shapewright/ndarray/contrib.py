"""The operators that MXNet keeps under contrib."""

from .._operators import serve
from ._eager import Eager

serve(__name__, Eager, "_contrib_")
