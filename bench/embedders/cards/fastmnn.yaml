name: fastMNN
type: integration
summary: Merges batches one by one, moving principal components along mutual nearest neighbours.
recipe: >-
  scranpy's workflow with its defaults, blocked by batch: library-size factors, log2; the 4,000
  genes furthest above the variance trend; 25 components; correct_mnn with 15 neighbours. That is
  libscran's successor to the fastMNN of R's batchelor, so values differ from batchelor's. With one
  batch, the components unchanged.
paper: https://doi.org/10.1038/nbt.4091
code: https://github.com/libscran/scranpy
function: bench.embedders.mnn:fast_mnn
parameters: {n_genes: 4000, n_components: 25}
more_parameters: {genes: null, n_neighbors: 15}
changes_counts: false
peak_kb_per_cell: 30
libraries: [scranpy]
extra: fastmnn
