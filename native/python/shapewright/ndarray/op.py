"""The operators."""

from .._operators import serve
from ._eager import Eager

serve(__name__, Eager)
