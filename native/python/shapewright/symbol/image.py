"""The operators on images."""

from .._operators import serve
from .symbol import Builder

serve(__name__, Builder, "_image_")
