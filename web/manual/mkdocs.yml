site_name: shapewright
docs_dir: ../../docs
site_dir: ../../build/site/manual
hooks: [pages.py]
validation:
  anchors: warn
  nav: { not_found: ignore } # It links to the playground.
theme:
  name: material
  custom_dir: theme
  font: false # The site fetches nothing from elsewhere.
  logo: icon.svg
  favicon: icon.svg
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - media: '(prefers-color-scheme: light)'
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to the dark theme }
    - media: '(prefers-color-scheme: dark)'
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/weather-sunny, name: Switch to the light theme }
extra_css: [manual.css]
markdown_extensions:
  - pymdownx.highlight: { pygments_lang_class: true }
  - pymdownx.superfences
  - toc: { permalink: true }
