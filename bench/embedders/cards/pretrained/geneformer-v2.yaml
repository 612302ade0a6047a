name: Geneformer V2 (316M)
type: zero-shot
summary: An 18-layer BERT model that reads a cell as a ranked list of its genes.
recipe: >-
  Detected genes, ranked by count over the gene's median in the pretraining corpus; the first
  4,094, between a start and an end token. The embedding is the second-to-last layer at the start
  token, with 1,152 dimensions.
paper: https://doi.org/10.1101/2024.08.16.608180
code: https://huggingface.co/ctheodoris/Geneformer
function: bench.embedders.pretrained.geneformer:embed
parameters:
  model: Geneformer-V2-316M
  dictionaries: geneformer/{}_gc104M.pkl
  special_tokens: true
  fewest_genes: 5000
weights:
  source: https://huggingface.co/ctheodoris/Geneformer
  hub_revision: 04c2b2e84da7c0f385c3f9ad8f3ec24bab6650e5
  files:
    - Geneformer-V2-316M/config.json
    - Geneformer-V2-316M/model.safetensors
    - geneformer/ensembl_mapping_dict_gc104M.pkl
    - geneformer/gene_median_dictionary_gc104M.pkl
    - geneformer/gene_name_id_dict_gc104M.pkl
    - geneformer/token_dictionary_gc104M.pkl
pretraining:
  data: About 104 million human cells.
  overlap: Not confirmed either way.
libraries: [transformers, torch]
extra: pretrained
