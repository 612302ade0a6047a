name: scGPT (whole-human)
type: zero-shot
summary: A 12-layer transformer over a cell's genes and their binned counts.
recipe: >-
  Each cell's non-zero counts in 50 quantile bins, with ties spread at random; a random 1,199 of
  its genes. The embedding is the last layer at the start token, at unit length, with 512
  dimensions.
paper: https://doi.org/10.1101/2023.04.30.538439
code: https://github.com/bowang-lab/scGPT
function: bench.embedders.pretrained.scgpt:embed
parameters: {n_genes: 1199, seed: 0, fewest_genes: 5000}
weights:
  source: https://drive.google.com/drive/folders/1oWh_-ZRdhtoGQ2Fw24HP41FgLoomVo-y
  by_hand: true
  files: [args.json, best_model.pt, vocab.json]
pretraining:
  data: The normal human cells of the CELLxGENE Census of 2023-05-08.
  overlap: >-
    Not confirmed either way. The authors' repository lists Tabula Sapiens among its CELLxGENE
    data.
libraries: [torch]
extra: pretrained
