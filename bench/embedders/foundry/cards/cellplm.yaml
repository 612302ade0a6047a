name: CellPLM
type: zero-shot
summary: A transformer whose tokens are cells, so that each is embedded in the context of others.
recipe: >-
  scFoundry's defaults: the 85M checkpoint, on 1,024 cells at a time.
paper: https://doi.org/10.1101/2023.10.03.560734
code: https://github.com/OmicsML/CellPLM
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method cellplm`
parameters:
  method: cellplm
  model: CellPLM/20231027_85M.best.ckpt
  knows_genes_by: ensembl
  fewest_genes: 5000
pretraining:
  data: Public human single-cell and spatial data.
  overlap: Not checked.
