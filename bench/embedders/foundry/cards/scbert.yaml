name: scBERT
type: zero-shot
summary: A Performer over 16,906 genes and their binned expression.
recipe: >-
  scFoundry's defaults: its own gene list and log-normalised counts, giving 200 dimensions.
paper: https://doi.org/10.1038/s42256-022-00534-z
code: https://github.com/TencentAILabHealthcare/scBERT
function: bench.embedders.foundry.bridge:embed
program: scfoundry
setup: Nextflow, containers, a GPU and `scfoundry download --method scbert`
parameters:
  method: scbert
  model: scBERT/panglao_pretrain.pth
  knows_genes_by: symbol
  fewest_genes: 5000
pretraining:
  data: Human cells from PanglaoDB.
  overlap: Not checked.
