# The linters for C++ and Python. ESLint, Prettier and tsc come from package.json.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-format-22
  - clang-tools=22 # From 22 on, clang-tidy skips system headers, which were most of its time.
  - clang-22 # For its built-in headers.
  - python=3.15
  - pip
  - pip:
      - mypy~=2.5.0
      - ruff~=0.17.8
