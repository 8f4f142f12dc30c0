"""The operators whose names start with an underscore."""

from .._operators import serve
from ._eager import Eager

serve(__name__, Eager, "_")
