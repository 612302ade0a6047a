name: scGPT (fine-tuned for integration)
type: integration
summary: scGPT, trained further on the dataset's counts and batches. It sees no cell types.
recipe: >-
  scFoundry's defaults: 15 epochs on 1,200 variable genes, with its batch objectives on and its
  cell-type classifier off.
paper: https://doi.org/10.1101/2023.04.30.538439
code: https://github.com/bowang-lab/scGPT
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method scgpt`
parameters:
  method: scgpt_integrated
  model: scGPT/scGPT_human
  knows_genes_by: symbol
  fewest_genes: 5000
pretraining:
  data: The normal human cells of the CELLxGENE Census of 2023-05-08.
  overlap: >-
    Not checked. CELLxGENE holds Tabula Sapiens and many other public datasets, so the model may
    have seen these cells.
