name: PCA
type: zero-shot
baseline: true
summary: Principal components of the most variable genes, the start of most analyses.
recipe: >-
  Counts per 10,000, log1p; 2,000 genes by scanpy's seurat flavour; each gene scaled to unit
  variance and clipped at 10; 50 components. Computed by our own code, which is tested against
  scanpy.
code: https://github.com/scverse/scanpy
function: bench.embedders.linear:pca
parameters: {n_genes: 2000, n_components: 50}
more_parameters: {genes: null}
shares_steps: true
changes_counts: false
