"""What the random calls are made with. Sizes are small enough to hit the edges."""

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass
class Call:
    inputs: list  # Arrays, in order. Inputs past these get the shapes that MXNet infers.
    attributes: dict = field(default_factory=dict)


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def ints(self, count, low, high):
        return tuple(self.int(low, high) for _ in range(count))

    def pick(self, *choices):
        return choices[self.int(0, len(choices) - 1)]

    def flag(self):
        return self.pick(False, True)

    def shape(self, least_rank=1, most_rank=4):
        return self.ints(self.int(least_rank, most_rank), 1, 5)

    def axis(self, array):
        return self.int(-array.ndim, array.ndim - 1)

    def axes(self, array):
        return tuple(self.rng.permutation(array.ndim)[: self.int(1, array.ndim)].tolist())

    def real(self, *shape, low=-2, high=2):
        return self.rng.uniform(low, high, shape).astype("float32")

    def whole(self, *shape, low=-3, high=3):
        return self.rng.integers(low, high + 1, shape).astype("float32")

    def any(self, least_rank=1, most_rank=4):
        return self.real(*self.shape(least_rank, most_rank))

    def images(self, channels=None):
        return self.real(self.int(1, 2), channels or self.int(1, 4), *self.ints(2, 2, 7))

    def boxes(self, *shape, side=1):
        """Corners, many of which overlap."""
        starts = self.real(*shape, 2, low=-0.1, high=0.5)
        ends = starts + self.real(*shape, 2, low=0.2, high=0.7)
        return np.concatenate([starts, ends], -1) * np.float32(side)

    def regions(self, images):
        owners = self.whole(4, 1, low=0, high=len(images) - 1)
        return np.concatenate([owners, self.boxes(4, side=2.5 * max(images.shape[2:]))], -1)

    def typed(self, *arrays):
        dtype = self.pick("float32", "float32", "float64", "int32", "int64")
        return [array.astype(dtype) for array in arrays]

    def some(self, **attributes):
        """Leaves some out, so that defaults are compared too."""
        return {name: value for name, value in attributes.items() if self.int(0, 3)}

    def squashed(self, shape):
        return tuple(self.pick(1, dim, dim) for dim in shape)


@dataclass(frozen=True)
class Traits:
    stricter: bool = False  # MXNet's inference lets sizes through that it cannot run rightly.
    no_formula: bool = False  # The rank of the output depends on the sizes.
    same_values: bool = True  # Not if it is random, or MXNet cannot run it.
    sized_by_values: bool = False  # MXNet knows its shapes only once it has run.
    misdeclared: bool = False  # What MXNet says of its arguments is not what it parses.


CALLS = {}
TRAITS = {}


def calls(names, **traits):
    def register(make):
        for name in names.split():
            assert name not in CALLS, name
            CALLS[name], TRAITS[name] = make, Traits(**traits)
        return make

    return register


def mark(names, **traits):
    """For some of those that share their calls."""
    for name in names.split():
        TRAITS[name] = replace(TRAITS[name], **traits)


def with_each(pattern, names):
    return " ".join(pattern.format(name) for name in names.split())
