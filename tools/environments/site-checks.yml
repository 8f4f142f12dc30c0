# The other site generator that the widget is tested in, and the checker of the Pages workflow.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - sphinx>=8
  - actionlint
