name: SCimilarity
type: zero-shot
summary: A multilayer perceptron that places similar cells close together on a sphere.
recipe: >-
  Counts of the model's genes, by symbol, with zeros for absent ones; then counts per 10,000 and
  log1p. The embedding is the output of model 1.1's encoder, at unit length.
paper: https://doi.org/10.1038/s41586-024-08411-y
code: https://github.com/Genentech/scimilarity
function: bench.embedders.pretrained.scimilarity:embed
parameters: {fewest_genes: 5000}
weights:
  source: https://zenodo.org/records/10685499/files/model_v1.1.tar.gz
  files: [encoder.ckpt, gene_order.tsv]
pretraining:
  data: Human cells from public studies.
  overlap: Not confirmed either way.
libraries: [torch, scanpy]
extra: pretrained
