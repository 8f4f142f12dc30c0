"""usage: write_stubs.py FOLDER. Completes the package there.

It writes the type stubs of the operators, and the modules that scripts have too."""

import keyword
import sys
from pathlib import Path

sys.path.insert(0, sys.argv[1])

from shapewright import _core
from shapewright._operators import docstring, documented, names_with

MODULES = {
    "op": "",
    "_internal": "_",
    "contrib": "_contrib_",
    "linalg": "_linalg_",
    "image": "_image_",
}
TYPES = {"bool": "bool", "int": "int | str", "float": "float | str", "string": "str"}


def parameter(attribute: _core.AttributeInfo) -> str:
    kind = f"Literal{attribute.choices}" if attribute.choices else TYPES.get(attribute.type, "Any")
    return f"{attribute.name}: {kind}{' | None' * attribute.nullable} = ..."


def stub(name: str, info: _core.OperatorInfo, tensor: str, result: str) -> str:
    inputs = (
        [f"*data: {tensor}"]
        if info.variadic
        else [f"{n}: {tensor} | None = None" for n in info.inputs]
    )
    attributes = [parameter(a) for a in info.attributes if not keyword.iskeyword(a.name)]
    parameters = ", ".join([*inputs, *attributes, "name: str | None = None", "**kwargs: Any"])
    return f"def {name}({parameters}) -> {result}:\n    {docstring(info)!r}\n"


def main() -> None:
    for path, source in _core.shared_modules():
        Path(sys.argv[1], "shapewright", path).write_text(source)
    # An eager operator with several outputs gives a list.
    for package, tensor, result in (
        ("symbol", "Symbol", "Symbol"),
        ("ndarray", "NDArray", "NDArray | Any"),
    ):
        for module, prefix in MODULES.items():
            parts = [f"from typing import Any, Literal\n\nfrom .{package} import {tensor}\n"]
            for name in names_with(prefix):
                info = documented()[name if prefix == "_" else prefix + name]
                parts.append(stub(name, info, tensor, result))
            Path(sys.argv[1], "shapewright", package, f"{module}.pyi").write_text("\n".join(parts))


main()
