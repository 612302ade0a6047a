name: Mouse embryonic pancreas
collection: starter
tissue: Embryonic pancreas
species: mouse
study: Bastidas-Ponce 2019
citation: Bastidas-Ponce et al., Development 146:dev173849 (2019)
origin: >-
  A subset of cells and genes, redistributed in the veloviz package (GPL-3 licence). The labels are
  the study's authors'.
caveat: >-
  The labels are stages of one lineage, and the counts are of spliced RNA only. It is one batch, so
  batch mixing is undefined.
batch_kind: none
batch_meaning: One batch
cells: 739
genes: 7192
labels: 8
batches: 1
fingerprint: "6af923d1eb4ee70c"
loader: bench.datasets.loaders.r_objects:pancreas_embryo
sources:
  - file: pancreas.rda
    url: https://raw.githubusercontent.com/JEFworks-Lab/veloviz/f61bc52c5fc43b9300edd1c2cd6d780634fa306a/data/pancreas.rda
    sha256: 6af74fc82e8292ca778e1cb91c015f13b75d1cb7f32c0cb6bf63ff4cd80a683d
