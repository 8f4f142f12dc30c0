# Builds the manual, and one of the sites that the widget is tested in.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.15
  - pip
  - pip:
      - mkdocs~=1.6
      - mkdocs-material~=9.8
