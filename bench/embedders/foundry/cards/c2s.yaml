name: Cell2Sentence (C2S)
type: zero-shot
summary: A language model that reads a cell as a sentence of its genes' names, highest count first.
recipe: >-
  scFoundry's defaults: each cell's 200 highest genes.
paper: https://doi.org/10.1101/2023.09.11.557287
code: https://github.com/vandijklab/cell2sentence
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method c2s`
parameters:
  method: c2s
  model: C2S/C2S-Pythia-410m-cell-type-prediction
  knows_genes_by: symbol
  fewest_genes: 5000
pretraining:
  data: >-
    Public single-cell data with its cell types: this checkpoint was trained to name them.
  overlap: Not checked.
