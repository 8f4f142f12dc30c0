# Builds and tests the Python package.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.15
  - graphviz
  - pip
  - pip:
      - dask[distributed]>=2027.1
      - graphviz~=0.21
      - nanobind~=3.1
      - numpy~=2.6
      - pillow~=13.1
      - pytest~=9.2
      - scikit-build-core~=1.2
