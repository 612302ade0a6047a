name: scCello
type: zero-shot
summary: A transformer over ranked genes, guided in training by the Cell Ontology.
recipe: >-
  scFoundry's defaults: the zero-shot checkpoint, giving 256 dimensions.
paper: https://arxiv.org/abs/2408.12373
code: https://github.com/DeepGraphLearning/scCello
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method sccello`
parameters:
  method: sccello
  model: scCello/scCello-zeroshot
  knows_genes_by: symbol
  fewest_genes: 5000
pretraining:
  data: Human cells from CELLxGENE, with their cell types.
  overlap: >-
    Not checked. CELLxGENE holds Tabula Sapiens and many other public datasets, so the model may
    have seen these cells.
