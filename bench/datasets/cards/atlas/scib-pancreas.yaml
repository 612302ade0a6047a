name: Pancreas (scIB)
collection: atlas
tissue: Pancreas
species: human
study: Luecken 2022
citation: Luecken et al., Nature Methods (2022)
doi: 10.1038/s41592-021-01336-8
origin: >-
  The pancreas task of the scIB benchmark, from figshare. It gathers earlier studies, and the
  labels are as scIB publishes them.
caveat: >-
  Some technologies give fractions in place of counts, and we round them. Zappia et al. read the
  file's X, and we read its counts layer. We have not tried its address or read the real file.
batch_kind: technical
batch_meaning: Technology
split:
  query_batches: [celseq, celseq2]
  unseen_labels: [activated_stellate]
  reason: The split of Zappia et al. 2025.
loader: bench.datasets.loaders.h5ad:read
options: {matrix: layers/counts, label: celltype, batch: tech, rounded: true}
sources:
  - file: scib-pancreas.h5ad
    url: https://ndownloader.figshare.com/files/24539828
