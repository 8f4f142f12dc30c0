"""usage: python -m shapewright SCRIPT [ARGUMENT...]

Runs a script in which `import mxnet` gives shapewright."""

import runpy
import sys
from pathlib import Path


def main() -> None:
    if len(sys.argv) < 2 or not Path(sys.argv[1]).exists():
        sys.exit(__doc__)
    del sys.argv[0]
    # On the path, the alias also reaches the processes that the script spawns.
    sys.path[:1] = [
        str(Path(sys.argv[0]).resolve().parent),
        str(Path(__file__).with_name("_as_mxnet")),
    ]
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
