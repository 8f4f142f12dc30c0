# What the CUDA executor needs, beside native.yml. None of it needs a GPU to build with.
# The versions are those in PyTorch's wheels, whose libraries the GPU bundle runs on.
channels: [conda-forge, nodefaults]
dependencies:
  - cuda-version=13.0
  - cuda-nvcc=13.0
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - libcublas-dev=13.1
  - cudnn=9.20
