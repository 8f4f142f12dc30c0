# What the WebAssembly build, the npm package and the page need.
channels: [conda-forge, nodefaults]
dependencies:
  - emscripten=4.0.9
  - nodejs=26
  - python=3.15
  - cmake>=4.4
  - ninja
  - ccache
  # Only their headers are used, which are the same for every target.
  - libhwy=1.4
  - fmt=12
  - nlohmann_json=3.12
