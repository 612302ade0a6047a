name: Mouse cortex and hippocampus
collection: starter
tissue: Brain
species: mouse
study: Zeisel 2015
citation: Zeisel et al. (2015), inferred
origin: >-
  A subset with 50 cells of each type, redistributed in the gpsFISH package (MIT licence) with its
  labels. The file doesn't name its study, which was inferred from the file's name, genes or cell
  ids.
caveat: >-
  It is small, its cell types are equally common, and it is treated as one batch, so batch mixing is
  undefined.
batch_kind: none
batch_meaning: One batch
cells: 550
genes: 19972
labels: 11
batches: 1
fingerprint: "6633266e27578982"
loader: bench.datasets.loaders.r_objects:brain_cortex
sources:
  - file: sc_count.rda
    url: https://raw.githubusercontent.com/kharchenkolab/gpsFISH/0460c0b585e5b620777cad6a7d42dd229a05feb5/data/sc_count.rda
    sha256: a61c6f3693a9c6d3814ac21faa2c9b413a10bffea194dbf492351ab22588e5f0
  - file: sc_cluster.rda
    url: https://raw.githubusercontent.com/kharchenkolab/gpsFISH/0460c0b585e5b620777cad6a7d42dd229a05feb5/data/sc_cluster.rda
    sha256: 0a99089c248e8e2961b224d51026199e58a507987ec8d922b40a5caaabc1a0bb
