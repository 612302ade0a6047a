name: CellFM
type: zero-shot
summary: A retention network over a cell's genes and their expression.
recipe: >-
  scFoundry's defaults: the 80M checkpoint.
paper: https://doi.org/10.1038/s41467-025-59926-5
code: https://github.com/biomed-AI/CellFM
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method cellfm`
parameters:
  method: cellfm
  model: CellFM/CellFM_80M_weight.ckpt
  knows_genes_by: symbol
  fewest_genes: 5000
pretraining:
  data: About 100 million human cells from public archives.
  overlap: Not checked.
