# The other site generator that the widget is tested in, and the checker of the Pages workflow.
channels: [conda-forge, nodefaults]
dependencies:
  - actionlint
  - python=3.15
  - pip
  - pip:
      - sphinx~=9.2
