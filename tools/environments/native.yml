# What the native build needs.
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx=21
  - lld=21
  - cmake>=3.25
  - ninja
  - ccache
  - libhwy=1.4
  - fmt=12
  - cli11=2
  - nlohmann_json=3.12
  - gtest=1.18
