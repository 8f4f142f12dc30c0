# What the native build needs.
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx=23
  - lld=22
  - libstdcxx>=16
  - cmake>=4.4
  - ninja
  - ccache
  - libhwy=1.4
  - fmt=12
  - cli11=2
  - nlohmann_json=3.12
  - gtest=1.18
