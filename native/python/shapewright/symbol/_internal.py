"""The operators whose names start with an underscore."""

from .._operators import serve
from .symbol import Builder

serve(__name__, Builder, "_")
