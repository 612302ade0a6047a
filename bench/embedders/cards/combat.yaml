name: ComBat
type: integration
summary: Removes each batch's shift and scale from every gene, by empirical Bayes.
recipe: >-
  The PCA recipe, with scanpy's ComBat applied to the 2,000 log-normalised genes before they are
  scaled; 50 components. With one batch, the same as PCA. Every batch needs 2 cells.
paper: https://doi.org/10.1093/biostatistics/kxj037
code: https://github.com/scverse/scanpy
function: bench.embedders.combat:combat
parameters: {n_genes: 2000, n_components: 50}
more_parameters: {genes: null}
fewest_cells_per_batch: 2
shares_steps: true
changes_counts: false
peak_kb_per_cell: 90
libraries: [scanpy]
