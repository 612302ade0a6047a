name: Mouse lung immune cells
collection: starter
tissue: Lung immune cells
species: mouse
study: Zilionis 2019
citation: Zilionis et al. (2019), PMID 30979687
origin: >-
  A subset with 200 cells of each type, redistributed in the CLUEY package (GPL-2 licence). The
  package has only normalised values; undoing the normalisation gives the counts back as whole
  numbers. The labels are the study's authors'.
caveat: >-
  Its four cell types are far apart and equally common. Every batch has cells from both healthy and
  tumour-bearing lungs. The mouse gene symbols are in capitals, as in the source.
batch_kind: technical
batch_meaning: Round of library preparation
cells: 800
genes: 24248
labels: 4
batches: 3
fingerprint: "cd0ee93bef69f408"
split:
  query_batches: [round3_20160313]
  unseen_labels: [NK cells]
  reason: >-
    The last round of libraries is the query, which leaves two rounds to integrate. NK cells are
    unseen: they have the most cells in that round, and a close relative in the reference, T cells.
loader: bench.datasets.loaders.r_objects:lung_immune
sources:
  - file: exampleData.rda
    url: https://raw.githubusercontent.com/SydneyBioX/CLUEY/65ce8e408d523414d4ccba6dac1cc199475d3989/data/exampleData.rda
    sha256: d96e9193d8695189dceb22c3e7ba7ee1cb62e4040523f5854dc0f2f80f4b4f6d
