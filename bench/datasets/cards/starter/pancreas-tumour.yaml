name: Pancreatic tumour
collection: starter
tissue: Pancreatic cancer
species: human
study: Moncada 2020
citation: Moncada et al., Nature Biotechnology (2020)
doi: 10.1038/s41587-019-0392-8
origin: >-
  One tumour of the study, redistributed in the SVP package (GPL-3 licence). The labels are the
  study's authors'.
caveat: >-
  It is one batch, so batch mixing is undefined. Two cell types have five cells or fewer. A
  spreadsheet turned twenty gene symbols into dates, such as 1-Mar, and they are left as in the
  source.
batch_kind: none
batch_meaning: One batch
cells: 1926
genes: 15418
labels: 20
batches: 1
fingerprint: "3c19aa3121614473"
loader: bench.datasets.loaders.r_objects:pancreas_tumour
sources:
  - file: pdac_a_sce.rda
    url: https://raw.githubusercontent.com/YuLab-SMU/SVP/6b15d15a699d2a01cdc234e890bcbc542ae3fc5f/data/pdac_a_sce.rda
    sha256: 20e8986a8b3223d442ebd36edfc9e6ed8220ccb940e7a2a9ea220f6e5f4ad148
