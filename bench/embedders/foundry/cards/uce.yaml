name: UCE
type: zero-shot
summary: A transformer that knows each gene by its protein's sequence.
recipe: >-
  scFoundry's defaults: the 33-layer checkpoint.
paper: https://doi.org/10.1101/2023.11.28.568918
code: https://github.com/snap-stanford/UCE
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method uce`
parameters:
  method: uce
  model: UCE/33l_8ep_1024t_1280.torch
  knows_genes_by: symbol
  fewest_genes: 5000
pretraining:
  data: Cells of eight species, most of them from CELLxGENE.
  overlap: >-
    Not checked. CELLxGENE holds Tabula Sapiens and many other public datasets, so the model may
    have seen these cells.
