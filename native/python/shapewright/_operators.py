"""The functions that stand for operators, which are made from the registry when first asked for."""

import functools
import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from . import _absent, _core

if TYPE_CHECKING:
    import inspect

# The operators that are also methods of Symbol and NDArray.
FLUENT = frozenset(
    """abs arccos arccosh arcsin arcsinh arctan arctanh argmax argmax_channel argmin argsort
    broadcast_axes broadcast_like broadcast_to cbrt ceil clip cos cosh degrees depth_to_space diag
    exp expand_dims expm1 fix flatten flip floor log log10 log1p log2 log_softmax max mean min
    nanprod nansum norm one_hot ones_like pad pick prod radians rcbrt reciprocal relu repeat reshape
    reshape_like rint round rsqrt shape_array sigmoid sign sin sinh size_array slice slice_axis
    slice_like softmax softmin sort space_to_depth split split_v2 sqrt square squeeze sum swapaxes
    take tan tanh tile topk transpose trunc zeros_like""".split()  # noqa: SIM905
)


@functools.cache
def documented() -> dict[str, _core.OperatorInfo]:
    return {name: info for info in _core.operator_docs() for name in (info.name, *info.aliases)}


def names_with(prefix: str) -> list[str]:
    """Without a prefix, those that a user would call; with "_", those that keep it."""
    if prefix in ("", "_"):
        return [name for name in documented() if name.startswith("_") == bool(prefix)]
    return [name.removeprefix(prefix) for name in documented() if name.startswith(prefix)]


def docstring(info: _core.OperatorInfo) -> str:
    lines = [info.doc, ""]
    for attribute in filter(lambda attribute: attribute.doc, info.attributes):
        kind = " | ".join(map(repr, attribute.choices)) or attribute.type
        default = "required" if attribute.required else f"default {attribute.default}"
        lines += [f"{attribute.name} : {kind}, {default}", f"    {attribute.doc}"]
    return "\n".join(lines).strip()


class OperatorFunction:
    last_parameters: ClassVar[tuple[str, ...]]

    def __init__(self, op: str, stem: str) -> None:
        self.op = op
        self.__name__ = self.__qualname__ = stem

    def __init_subclass__(cls) -> None:
        cls.__doc__ = property(OperatorFunction._doc)  # type: ignore[assignment]

    def _doc(self) -> str | None:
        return docstring(documented()[self.op]) if self.op in documented() else None

    @property
    def __signature__(self) -> "inspect.Signature":
        from inspect import Parameter, Signature

        info = documented().get(self.op)
        if info is None or info.variadic:
            named = [Parameter("data", Parameter.VAR_POSITIONAL)]
        else:
            defaults: dict[str, str | None] = dict.fromkeys(info.inputs)
            defaults |= {attribute.name: attribute.default or None for attribute in info.attributes}
            defaults |= dict.fromkeys(self.last_parameters)
            named = [
                Parameter(k, Parameter.POSITIONAL_OR_KEYWORD, default=v)
                for k, v in defaults.items()
            ]
        return Signature([*named, Parameter("kwargs", Parameter.VAR_KEYWORD)])

    def __repr__(self) -> str:
        return f"<operator {self.__name__}>"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.op, self.__name__)


def serve(module: str, kind: type[OperatorFunction], prefix: str = "") -> None:
    """Gives a module the operators whose names start with the prefix."""
    members = vars(sys.modules[module])

    def public() -> list[str]:
        return sorted({*names_with(prefix), *(name for name in members if name[0] != "_")})

    def find(name: str) -> Any:
        op = name if prefix == "_" else prefix + name
        if name == "__all__":
            return public()
        if f"{module}.{name}".removeprefix("shapewright.") in _absent.MODULES:
            return import_module(f"{module}.{name}")
        if not _core.has_operator(op):
            raise AttributeError(f"{module} has no `{name}`{_core.suggest_operator(op)}")
        return members.setdefault(name, kind(op, name))

    members.update(__getattr__=find, __dir__=public)


def add_fluent_methods(cls: type, module: str) -> None:
    def method_for(name: str) -> Callable[..., Any]:
        def method(self: object, *args: Any, **kwargs: Any) -> Any:
            kwargs.pop("inplace", None)
            return getattr(sys.modules[module], name)(self, *args, **kwargs)

        method.__name__ = name
        method.__doc__ = f"`{module}.{name}`, with this as its first input."
        return method

    for name in FLUENT - vars(cls).keys():
        setattr(cls, name, method_for(name))
