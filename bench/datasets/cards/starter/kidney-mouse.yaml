name: Mouse kidney
collection: starter
tissue: Kidney
species: mouse
study: Tabula Muris 2018
citation: The Tabula Muris Consortium, Nature (2018)
doi: 10.1038/s41586-018-0590-4
origin: >-
  The study's Smart-seq2 kidney cells, redistributed in the scfind package (GPL-3 licence).
  Spike-ins and cells without a label are left out. The labels are the consortium's (BSD-3 licence).
caveat: >-
  It is small: one cell type has 16 cells, and one mouse 40. The counts are reads, not molecules.
batch_kind: technical
batch_meaning: Mouse
cells: 519
genes: 23341
labels: 5
batches: 6
fingerprint: "58ba3b4c556c103b"
split:
  query_batches: [3_10_M, 3_11_M]
  unseen_labels: [macrophage]
  reason: >-
    Two of the four males are the query, which leaves over 200 cells on each side, and both sexes in
    the reference. Macrophages are unseen: these two mice have 24 of the 37.
loader: bench.datasets.loaders.r_objects:kidney_mouse
sources:
  - file: tabulamuris.RData
    url: https://raw.githubusercontent.com/hemberg-lab/scfind/c1367104e97ed9c02176d733e9f26653f171cecb/data/tabulamuris.RData
    sha256: c1d77b2fa43af74497b7b1630fb0ebe4563d4cbddee6eabf1879c91ea345acd9
  - file: Kidney_facs_annotation.csv
    url: https://raw.githubusercontent.com/czbiohub-sf/tabula-muris/dedd8352d4348150e199162f966f7442976acdd3/00_data_ingest/03_tissue_annotation_csv/Kidney_facs_annotation.csv
    sha256: c6d63a74091602902670f5cf020a50809395d133cd7530f8b4a6cc5678aa6b8e
