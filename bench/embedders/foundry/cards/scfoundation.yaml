name: scFoundation
type: zero-shot
summary: A transformer over 19,264 genes, trained to recover expression at a greater depth.
recipe: >-
  scFoundry's defaults: its own gene list, and all of its poolings.
paper: https://doi.org/10.1101/2023.05.29.542705
code: https://github.com/biomap-research/scFoundation
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method scfoundation`
parameters:
  method: scfoundation
  model: scFoundation/models.ckpt
  knows_genes_by: symbol
  fewest_genes: 5000
pretraining:
  data: About 50 million human cells from public archives.
  overlap: Not checked.
