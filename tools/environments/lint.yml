# The linters for C++ and Python. ESLint, Prettier and tsc come from package.json.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-format-21
  - clang-tools=22 # From 22 on, clang-tidy skips system headers, which were most of its time.
  - clang-22 # For its built-in headers.
  - python=3.11
  - ruff
  - mypy
