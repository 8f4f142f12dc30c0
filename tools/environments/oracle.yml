# The real MXNet that tests compare with. It needs an old NumPy and Python, and has no working
# build for Arm.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - mxnet==1.9.1; platform_machine == "x86_64"
      - nanobind~=3.1
      - numpy==1.23.5
      - pillow
      - pytest
