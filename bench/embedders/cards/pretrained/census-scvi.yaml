name: scVI (Census)
type: zero-shot
summary: The encoder of an scVI model trained on the CELLxGENE Census, with no further training.
recipe: >-
  Raw counts of the model's 8,000 genes, by Ensembl id, with zeros for absent ones. The embedding
  is the posterior mean, with 50 dimensions.
paper: https://doi.org/10.1038/s41592-018-0229-2
code: https://github.com/chanzuckerberg/cellxgene-census
function: bench.embedders.pretrained.census_scvi:embed
parameters: {fewest_genes: 4000}
weights:
  source: https://cellxgene-contrib-public.s3.amazonaws.com/models/scvi/2024-07-01/homo_sapiens/model.pt
  files: [model.pt]
pretraining:
  data: Human cells of the CELLxGENE Census of 2024-07-01.
  overlap: Not confirmed either way. The Census draws on the portal that hosts Tabula Sapiens.
libraries: [torch]
extra: pretrained
