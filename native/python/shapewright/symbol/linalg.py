"""Linear algebra."""

from .._operators import serve
from .symbol import Builder

serve(__name__, Builder, "_linalg_")
