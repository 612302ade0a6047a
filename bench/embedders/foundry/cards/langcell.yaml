name: LangCell
type: zero-shot
summary: A transformer over ranked genes, trained together with texts that describe the cells.
recipe: >-
  scFoundry's defaults: its cell encoder.
paper: https://arxiv.org/abs/2405.06708
code: https://github.com/PharMolix/LangCell
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method langcell`
parameters:
  method: langcell
  model: LangCell/ckpt
  knows_genes_by: ensembl
  fewest_genes: 5000
pretraining:
  data: Human cells from CELLxGENE, with descriptions that include their cell types.
  overlap: >-
    Not checked. CELLxGENE holds Tabula Sapiens and many other public datasets, so the model may
    have seen these cells.
