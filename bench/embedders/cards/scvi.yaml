name: scVI
type: integration
baseline: true
summary: A variational autoencoder of counts given the batch, trained on the tissue.
recipe: >-
  Raw counts of 2,000 genes, chosen per batch by scanpy's seurat flavour; 30 latent dimensions and
  2 layers; scvi-tools' defaults otherwise, with its automatic number of epochs (400, up to 20,000
  cells). The embedding is the posterior mean.
paper: https://doi.org/10.1038/s41592-018-0229-2
code: https://github.com/scverse/scvi-tools
function: bench.embedders.variational:train_scvi
parameters: {n_genes: 2000, n_latent: 30, n_layers: 2, seed: 0}
more_parameters: {genes: null, max_epochs: null}
slow: {cpu_seconds_per_1000_cells: 160, up_to_cells: 20000}
libraries: [scvi-tools, torch, scanpy]
extra: scvi
