name: GenePT-w
type: zero-shot
summary: The mean of text embeddings of the genes' descriptions, weighted by expression.
recipe: >-
  Counts per 10,000, log1p, times each gene's text embedding (the ada set, with 1,536 dimensions;
  zeros for a gene without one); the mean over all genes.
paper: https://doi.org/10.1101/2023.10.16.562533
code: https://github.com/yiqunchen/GenePT
function: bench.embedders.pretrained.genept:embed
parameters: {fewest_genes: 5000}
weights:
  source: https://zenodo.org/records/10833191/files/GenePT_emebdding_v2.zip
  files: [GenePT_gene_embedding_ada_text.pickle]
pretraining:
  data: Text that describes genes, and no cells.
  overlap: None.
libraries: [scanpy]
