name: scPRINT
type: zero-shot
summary: A transformer trained to denoise counts, and to predict facts about a cell.
recipe: >-
  scFoundry's defaults: the medium checkpoint, on up to 4,000 random expressed genes of each cell.
paper: https://doi.org/10.1038/s41467-025-58699-1
code: https://github.com/cantinilab/scPRINT
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method scprint`
parameters:
  method: scprint
  model: scPRINT/medium-v1.5.ckpt
  knows_genes_by: ensembl
  fewest_genes: 5000
pretraining:
  data: Cells from CELLxGENE, with their cell types.
  overlap: >-
    Not checked. CELLxGENE holds Tabula Sapiens and many other public datasets, so the model may
    have seen these cells.
