# The linters for C++ and Python. ESLint and tsc come from package.json.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=21
  - python=3.11
  - ruff
  - mypy
  - numpy
