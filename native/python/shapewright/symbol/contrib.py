"""The operators that MXNet keeps under contrib."""

from .._operators import serve
from .symbol import Builder

serve(__name__, Builder, "_contrib_")
