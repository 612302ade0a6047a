name: Geneformer V1 (10M)
type: zero-shot
summary: A 6-layer BERT model that reads a cell as a ranked list of its genes.
recipe: >-
  Detected genes, ranked by count over the gene's median in the pretraining corpus; the first
  2,048. The embedding is the second-to-last layer's mean over genes, with 256 dimensions.
paper: https://doi.org/10.1038/s41586-023-06139-9
code: https://huggingface.co/ctheodoris/Geneformer
function: bench.embedders.pretrained.geneformer:embed
parameters:
  model: Geneformer-V1-10M
  dictionaries: geneformer/gene_dictionaries_30m/{}_gc30M.pkl
  special_tokens: false
  fewest_genes: 5000
weights:
  source: https://huggingface.co/ctheodoris/Geneformer
  hub_revision: 04c2b2e84da7c0f385c3f9ad8f3ec24bab6650e5
  files:
    - Geneformer-V1-10M/config.json
    - Geneformer-V1-10M/model.safetensors
    - geneformer/gene_dictionaries_30m/ensembl_mapping_dict_gc30M.pkl
    - geneformer/gene_dictionaries_30m/gene_median_dictionary_gc30M.pkl
    - geneformer/gene_dictionaries_30m/gene_name_id_dict_gc30M.pkl
    - geneformer/gene_dictionaries_30m/token_dictionary_gc30M.pkl
pretraining:
  data: About 30 million human cells, gathered by 2021.
  overlap: Not confirmed either way.
libraries: [transformers, torch]
extra: pretrained
