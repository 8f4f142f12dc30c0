# Builds and tests the Python package. The version is the oracle's, so that one build loads in both.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - nanobind
  - scikit-build-core
  - numpy>=2
  - pillow
  - python-graphviz
  - dask-core
  - distributed
  - pytest
