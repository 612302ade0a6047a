name: Pearson residual PCA
type: zero-shot
summary: Principal components of the counts' residuals from a model of sequencing depth alone.
recipe: >-
  scanpy's analytic Pearson residuals (overdispersion 100, clipped at the root of the number of
  cells) of the 2,000 genes whose residuals vary most; 50 components. Computed by our own code,
  which is tested against scanpy.
paper: https://doi.org/10.1186/s13059-021-02451-7
code: https://github.com/scverse/scanpy
function: bench.embedders.linear:pearson_pca
parameters: {n_genes: 2000, n_components: 50}
more_parameters: {genes: null}
changes_counts: false
peak_kb_per_cell: 20
