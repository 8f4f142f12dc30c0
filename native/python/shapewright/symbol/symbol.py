"""The Symbol class."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, NoReturn

from .. import _core, _disk
from .._core import Arithmetic
from .._operators import OperatorFunction, add_fluent_methods
from ..base import MXNetError, NotImplementedForSymbol, NotSupported
from ..context import Context, current_context
from .shapes import Dim, Shapes

if TYPE_CHECKING:
    from ..executor import Arrays, Executor
    from ..ndarray import NDArray

Shape = tuple[int, ...]
ThreeLists = tuple[list[Any], list[Any], list[Any]]


def combine(how: Arithmetic, left: object, right: object) -> "Symbol":
    for operand in (left, right):
        if not isinstance(operand, Symbol | float | int | Real):
            raise TypeError(f"type {type(operand)} not supported")
    return Symbol(_core.combine(how, left, right))


def _operator(how: Arithmetic) -> Callable[["Symbol", "Symbol | float"], "Symbol"]:
    return lambda self, other: combine(how, self, other)


def _reflected(how: Arithmetic) -> Callable[["Symbol", float], "Symbol"]:
    return lambda self, other: combine(how, other, self)


def _for_arrays(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedForSymbol(f"a Symbol has no elements, so {name} is only for an NDArray")

    return refuse


class Symbol:
    """One or more outputs of a network."""

    __slots__ = ("__dict__", "__weakref__", "_handle")
    __array_priority__ = 1000.0
    __array_ufunc__ = None

    def __init__(self, handle: _core.Symbol) -> None:
        self._handle = handle

    __add__ = __radd__ = _operator(Arithmetic.ADD)
    __mul__ = __rmul__ = _operator(Arithmetic.MULTIPLY)
    __sub__, __rsub__ = _operator(Arithmetic.SUBTRACT), _reflected(Arithmetic.SUBTRACT)
    __truediv__, __rtruediv__ = _operator(Arithmetic.DIVIDE), _reflected(Arithmetic.DIVIDE)
    __mod__, __rmod__ = _operator(Arithmetic.MODULO), _reflected(Arithmetic.MODULO)
    __pow__, __rpow__ = _operator(Arithmetic.POWER), _reflected(Arithmetic.POWER)
    __eq__ = _operator(Arithmetic.EQUAL)  # type: ignore[assignment]
    __ne__ = _operator(Arithmetic.NOT_EQUAL)  # type: ignore[assignment]
    __gt__, __ge__ = _operator(Arithmetic.GREATER), _operator(Arithmetic.GREATER_EQUAL)
    __lt__, __le__ = _operator(Arithmetic.LESS), _operator(Arithmetic.LESS_EQUAL)
    __hash__ = object.__hash__

    __bool__ = _for_arrays("bool")
    asnumpy, asscalar = _for_arrays("asnumpy"), _for_arrays("asscalar")
    wait_to_read, as_in_context = _for_arrays("wait_to_read"), _for_arrays("as_in_context")
    copy, detach, backward = _for_arrays("copy"), _for_arrays("detach"), _for_arrays("backward")

    def __neg__(self) -> "Symbol":
        return self * -1.0

    def __abs__(self) -> "Symbol":
        return Builder("abs", "abs")(self)

    def astype(self, *args: Any, **kwargs: Any) -> "Symbol":
        return Builder("cast", "cast")(self, *args, **kwargs)

    if TYPE_CHECKING:

        def __getattr__(self, fluent_method: str) -> Callable[..., "Symbol"]: ...

    @property
    def name(self) -> str | None:
        """None for a group."""
        return self._handle.name

    def __repr__(self) -> str:
        if self.name is None:
            return f"<Symbol group [{', '.join(str(output.name) for output in self)}]>"
        return f"<Symbol {self.name}>"

    def __len__(self) -> int:
        return len(self._handle)

    def __iter__(self) -> Iterator["Symbol"]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, index: int | str | slice) -> "Symbol":
        """Picks outputs, not elements."""
        if isinstance(index, str):
            try:
                return Symbol(self._handle.named(index))
            except RuntimeError as error:
                raise ValueError(str(error)) from None
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return Symbol(self._handle.at(chosen))
        return Symbol(_core.group([self._handle.at(i) for i in chosen]))

    def __call__(self, *args: "Symbol", name: str | None = None, **kwargs: "Symbol") -> "Symbol":
        """A copy in which variables are replaced, by position or by name."""
        given = _by_name(self.list_inputs, args, kwargs)
        if not all(isinstance(symbol, Symbol) for symbol in given.values()):
            raise TypeError("Compose expect `Symbol` as arguments")
        handles = [(key, symbol._handle) for key, symbol in given.items()]
        return Symbol(self._handle.clone().compose(handles, name or ""))

    def __copy__(self) -> "Symbol":
        return Symbol(self._handle.clone())

    def __deepcopy__(self, memo: object) -> "Symbol":
        return self.__copy__()

    def __reduce__(self) -> tuple[object, ...]:
        from .functions import load_json

        return load_json, (self.tojson(),)

    def list_arguments(self) -> list[str]:
        return self._handle.list_arguments()

    def list_outputs(self) -> list[str]:
        return self._handle.list_outputs()

    def list_auxiliary_states(self) -> list[str]:
        return self._handle.list_auxiliary_states()

    def list_inputs(self) -> list[str]:
        return self._handle.list_inputs()

    def get_internals(self) -> "Symbol":
        return Symbol(self._handle.get_internals())

    def get_children(self) -> "Symbol | None":
        children = self._handle.get_children()
        return None if children is None else Symbol(children)

    def attr(self, key: str) -> str | None:
        return self._handle.attr(key)

    def list_attr(self, recursive: bool = False) -> dict[str, str]:
        if recursive:
            raise DeprecationWarning("for the attributes of all nodes, use attr_dict")
        return self._handle.list_attr()

    def attr_dict(self) -> dict[str, dict[str, str]]:
        return self._handle.attr_dict()

    def _set_attr(self, **kwargs: str) -> None:
        for key, value in kwargs.items():
            if not isinstance(value, str):
                raise ValueError("Set Attr only accepts string values")
            self._handle.set_attr(key, value)

    @property
    def shape(self) -> tuple[Dim, ...] | None:
        """From the shapes that the variables declare. An open dim or rank is None."""
        shape: tuple[Dim, ...] | None = self._handle.shape()  # type: ignore[assignment]
        return shape

    def shapes(self, *args: Sequence[Dim], **kwargs: Sequence[Dim]) -> Shapes:
        """Every tensor's shape by name. A dim may be a name: `shapes(data=("N", 3, "H", "W"))`."""
        return Shapes(self._handle, _by_name(self.list_arguments, args, kwargs))

    def infer_shape(self, *args: Any, **kwargs: Any) -> ThreeLists | tuple[None, None, None]:
        """The shapes of the arguments, outputs and auxiliary states, or Nones and a warning."""
        answer = self._handle.infer_shape(_by_name(self.list_arguments, args, kwargs))
        if isinstance(answer, tuple):
            return answer
        warnings.warn(str(answer), stacklevel=2)
        return None, None, None

    def infer_shape_partial(self, *args: Any, **kwargs: Any) -> ThreeLists:
        """As `infer_shape`, with 0 for an open dim and () for an open rank."""
        return self._handle.infer_shape_partial(_by_name(self.list_arguments, args, kwargs))

    def infer_type(self, *args: Any, **kwargs: Any) -> ThreeLists | tuple[None, None, None]:
        """What nothing settles is float32."""
        lists = self._dtypes(_by_name(self.list_arguments, args, kwargs))
        return (None, None, None) if any(None in dtypes for dtypes in lists) else lists

    def infer_type_partial(self, *args: Any, **kwargs: Any) -> ThreeLists:
        """With None for what depends on an input whose dtype is not given."""
        given = _by_name(self.list_arguments, args, kwargs)
        lists = self._dtypes(given)
        for name in self._handle.list_untyped_inputs():
            if given.get(name) is not None:
                continue
            try:
                others = self._dtypes(given | {name: "float64"})
            except MXNetError:
                continue  # The network settles it.
            for dtypes, changed in zip(lists, others, strict=True):
                dtypes[:] = [a if a is b else None for a, b in zip(dtypes, changed, strict=True)]
        return lists

    def _dtypes(self, given: dict[str, Any]) -> ThreeLists:
        import numpy as np

        lists = self._handle.infer_type(given)
        arguments, outputs, states = ([n and np.dtype(n).type for n in names] for names in lists)
        return arguments, outputs, states

    def debug_str(self) -> str:
        return self._handle.debug_str()

    def tojson(self, remove_amp_cast: bool = True) -> str:
        """Casts for mixed precision are always kept."""
        return _core.write_symbol(self._handle)

    def save(self, fname: _disk.Path, remove_amp_cast: bool = True) -> None:
        text = self.tojson()
        with _disk.writing(fname) as file:
            file.write(text.encode())

    def bind(
        self,
        ctx: Context,
        args: "Arrays",
        args_grad: object = None,
        grad_req: object = "write",
        aux_states: "Arrays | None" = None,
        group2ctx: object = None,
        shared_exec: object = None,
    ) -> "Executor":
        """An executor that reads these arrays, now and after any write to them."""
        from ..executor import Executor

        return Executor(self, ctx, args, aux_states or [])

    def simple_bind(
        self,
        ctx: Context,
        grad_req: object = "write",
        type_dict: Mapping[str, Any] | None = None,
        stype_dict: object = None,
        group2ctx: object = None,
        shared_arg_names: Sequence[str] | None = None,
        shared_exec: "Executor | None" = None,
        shared_buffer: object = None,
        **kwargs: Shape,
    ) -> "Executor":
        """An executor with arrays of zeros, from the shapes of the inputs."""
        from ..executor import allocate

        shared = {}
        if shared_exec is not None:
            shared = {name: shared_exec.arg_dict[name] for name in shared_arg_names or ()}
            shared |= shared_exec.aux_dict
        return allocate(self, ctx, kwargs, dict(type_dict or {}), shared)

    def eval(self, ctx: Context | None = None, **kwargs: "NDArray") -> "list[NDArray]":
        return self.bind(ctx or current_context(), kwargs).forward()

    def get_backend_symbol(self, backend: str) -> "Symbol":
        """Layers are fused at every bind, so this is the symbol itself."""
        return self

    def optimize_for(self, backend: str, *args: object, **kwargs: object) -> "Symbol":
        return self.get_backend_symbol(backend)

    def as_nd_ndarray(self) -> "Symbol":
        return self

    def as_np_ndarray(self) -> NoReturn:
        raise NotSupported.of("`mx.np`")

    def _gen_atomic_symbol(self) -> "Symbol":
        """The same operator on new variables."""
        import json

        node = json.loads(self.tojson())["nodes"][-1]
        if self.name is None or node["op"] == "null":
            raise MXNetError("only the outputs of one operator have an atomic symbol")
        return Builder(node["op"], node["op"])(name=self.name, **node.get("attrs", {}))

    def gradient(self, wrt: object) -> NoReturn:
        raise NotSupported.of("gradients")

    def _repr_html_(self) -> str:
        from .._html import preformatted

        try:
            return self.shapes()._repr_html_()
        except RuntimeError as error:
            return preformatted(str(error))

    def _repr_markdown_(self) -> str | None:
        try:
            return self.shapes()._repr_markdown_()
        except RuntimeError as error:
            return "".join(f"    {line}\n" for line in str(error).splitlines())


def _by_name(
    names: Callable[[], list[str]], args: Sequence[Any], kwargs: dict[str, Any]
) -> dict[str, Any]:
    if not args:
        return kwargs
    if kwargs:
        raise ValueError("give these either by position or by name, not both ways")
    listed = names()
    if len(args) > len(listed):
        raise ValueError(f"{len(args)} are given by position, but the symbol takes {len(listed)}")
    return dict(zip(listed, args, strict=False))


class Builder(OperatorFunction):
    last_parameters = ("name", "attr", "out")

    def __init__(self, op: str, stem: str) -> None:
        super().__init__(op, stem)
        self._apply = _core.Operator(op, stem).apply

    def __call__(self, /, *args: Any, **kwargs: Any) -> Symbol:
        return Symbol(self._apply(args, kwargs))


add_fluent_methods(Symbol, "shapewright.symbol")
