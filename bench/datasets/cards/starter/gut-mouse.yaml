name: Mouse stomach and intestine
collection: starter
tissue: Stomach and small intestine
species: mouse
study: Mouse Cell Atlas
citation: The Mouse Cell Atlas
origin: >-
  A subset with at most 100 cells of each type, redistributed in the scGOclust package (GPL-3
  licence). The labels are the package's broad ones, which seem to merge the study's finer ones.
caveat: >-
  Each sample is of one organ, and most cell types are found in only one of the two, so mixing the
  batches also removes biology.
batch_kind: partly-biological
batch_meaning: Sample of stomach or small intestine
cells: 1871
genes: 14688
labels: 22
batches: 5
fingerprint: "2fb9cc2370886b94"
split:
  query_batches: [AdultStomach_1, SmallIntestine_3]
  unseen_labels: [Chief cell, Parietal cell]
  reason: >-
    One sample of each organ is the query, so the reference keeps both organs. The two cell types of
    the stomach's glands are unseen: nearly all their cells are in the query's stomach sample.
loader: bench.datasets.loaders.r_objects:gut_mouse
sources:
  - file: mmu_subset.rda
    url: https://raw.githubusercontent.com/Papatheodorou-Group/scGOclust/6c081b1fabd7ef787515935ecf4e841e45c7e0ed/data/mmu_subset.rda
    sha256: f0896a1e2237a36c60665716495243969dbc882cbe66c9341cddadb1af6e1ea6
