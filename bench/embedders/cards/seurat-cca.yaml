name: Seurat CCA
type: integration
baseline: true
summary: Corrects expression along anchors, pairs of cells matched by canonical correlation.
recipe: >-
  Seurat's version 4 route, in R. Each batch is log-normalised; 2,000 shared variable genes;
  FindIntegrationAnchors with CCA and IntegrateData on 30 dimensions; then 30 principal components
  of the scaled result. k.weight falls from 100 only where a batch has too few anchors. With one
  batch, Seurat's uncorrected PCA. Every batch needs 31 cells.
paper: https://doi.org/10.1016/j.cell.2019.05.031
code: https://github.com/satijalab/seurat
command:
  [Rscript, seurat.R, cca, "{n_genes}", "{n_components}", "{counts.mtx}", "{embedding.csv}", "{report.json}",
   "{k_anchor}", "{k_weight}"]
recorded_command:
  [Rscript, seurat.R, cca, "{n_genes}", "{n_components}", "{counts.mtx}", "{embedding.csv}", "{report.json}",
   e3d262d4ee91582bffa511ac0eba01385c1ce196c89f8d33bc6ce62c65303f78]
parameters: {n_genes: 2000, n_components: 30}
more_parameters: {genes: null, k_anchor: 5, k_weight: 100}
slow: {cpu_seconds_per_1000_cells: 19}
fewest_cells_per_batch: 31
r_package: Seurat
