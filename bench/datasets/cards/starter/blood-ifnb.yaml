name: Stimulated blood
collection: starter
tissue: Blood
species: human
study: Kang 2018
citation: Kang et al., Nature Biotechnology (2018)
doi: 10.1038/nbt.4042
origin: >-
  A subset, redistributed in the iris3api package. The labels are those of Seurat's tutorial.
caveat: >-
  The batch is interferon stimulation, a biological effect, so mixing the batches also removes
  biology.
batch_kind: partly-biological
batch_meaning: Control or interferon-stimulated sample
cells: 2800
genes: 14053
labels: 13
batches: 2
fingerprint: "eee3b3715c97256a"
loader: bench.datasets.loaders.r_objects:blood_ifnb
sources:
  - file: ifnb_2800.rda
    url: https://raw.githubusercontent.com/Wang-Cankun/iris3api/ec6b742f9f42dc4f1a40a392ddfe8d3610ab9e63/data/ifnb_2800.rda
    sha256: e81d90bac3f120583b171655412c3866bb6ac9ca73c219e7ffa584be9b709c6f
