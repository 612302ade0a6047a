name: scANVI
type: sees-labels
summary: scVI trained further with the cell types, so it is shown for scale and not ranked.
recipe: >-
  Starts from the scVI model of the same tissue, and trains with every cell's label for
  scvi-tools' automatic number of epochs (10, for datasets of this size). Its cost includes scVI's.
paper: https://doi.org/10.15252/msb.20209620
code: https://github.com/scverse/scvi-tools
function: bench.embedders.variational:train_scanvi
starts_from: scvi
parameters: {n_genes: 2000, n_latent: 30, n_layers: 2, seed: 0}
more_parameters: {genes: null, max_epochs: null}
slow: {cpu_seconds_per_1000_cells: 160, up_to_cells: 20000}
libraries: [scvi-tools, torch, scanpy]
extra: scvi
