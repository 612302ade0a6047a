site_name: Cellboard
site_description: Which single-cell RNA-seq method should you use, and is its lead real?
site_url: !ENV [SITE_URL, ""]
# site/ is source, and MkDocs empties the folder that it writes to.
site_dir: _site

theme:
  name: material
  custom_dir: site/theme
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features: [navigation.tabs, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark colours}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/white-balance-sunny, name: Switch to light colours}

extra_css:
  - assets/css/theme.css
  - assets/css/pages.css
  - assets/css/tables.css
  - assets/css/explorer.css
  - assets/css/figures.css
extra_javascript:
  - {path: assets/js/main.js, type: module}

validation:
  anchors: warn

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - cellboard:
      results: results
      contributions: contributions
      # Every page in docs/ joins the manual. These come first, in this order.
      manual:
        - tutorial.md
        - usage.md
        - embedding.md
        - comparing.md
        - files.md
        - scib.md
        - selectors.md
        - pretrained.md
        - scfoundry.md
        - cluster.md
        - filling.md
        - site.md
        - contributing.md
        - adding.md
        - protocol.md
        - atlas.md
        - atlas-metrics.md
        - crafted.md
        - datasets.md
        - format.md
        - reproducing.md
        - commands.md
        - api.md
        - performance.md
        - architecture.md

watch: [site]
