name: Mouse myeloid progenitors
collection: starter
tissue: Bone marrow
species: mouse
study: Paul 2015
citation: Paul et al. (2015), inferred
origin: >-
  A copy, redistributed in the desc package (MIT licence) with its labels. The file doesn't name its
  study, which was inferred from the file's name, genes or cell ids.
caveat: >-
  The labels are clusters along a continuum, not distinct cell types. The genes are preselected, so
  the dataset is for the embedding track alone. It is one batch, so batch mixing is undefined.
batch_kind: none
batch_meaning: One batch
preselected_genes: true
cells: 2730
genes: 3451
labels: 19
batches: 1
fingerprint: "7c60842ec0ffe895"
loader: bench.datasets.loaders.h5ad:read
options: {matrix: X, label: paul15_clusters}
sources:
  - file: paul15_cluster.h5ad
    url: https://raw.githubusercontent.com/eleozzr/desc/e4116d60ac1c4948b8353bb40abbd03b59c2e57b/desc/original/paul15_cluster.h5ad
    sha256: 0c4f5eec26b0393b8ccb68012d5f7d3035c815a0855d2b655a152acea2218acd
