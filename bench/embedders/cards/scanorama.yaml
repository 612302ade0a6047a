name: Scanorama
type: integration
summary: Stitches batches together along their mutual nearest neighbours, as photos into a panorama.
recipe: >-
  The PCA recipe's 2,000 log-normalised genes, unscaled; scanorama.integrate with its default 100
  dimensions and 20 neighbours, searched exactly. With one batch, its uncorrected components.
  Every batch needs 20 cells.
paper: https://doi.org/10.1038/s41587-019-0113-3
code: https://github.com/brianhie/scanorama
function: bench.embedders.panorama:stitch
parameters: {n_genes: 2000, n_components: 100, seed: 0}
more_parameters: {genes: null, n_neighbors: 20}
fewest_cells_per_batch: 20
shares_steps: true
changes_counts: false
peak_kb_per_cell: 60
libraries: [scanorama]
extra: scanorama
