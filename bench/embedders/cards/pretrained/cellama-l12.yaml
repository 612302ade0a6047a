name: CELLama (MiniLM-L12)
type: zero-shot
summary: Each cell's top genes as an English sentence, embedded by a 12-layer text model.
recipe: >-
  The symbols of each cell's 30 highest counts, as "Top genes are A, B, and C."; all-MiniLM-L12-v2,
  unmodified, reads up to 256 tokens; the mean over tokens, at unit length, has 384 dimensions.
paper: https://doi.org/10.1101/2024.05.08.593094
code: https://github.com/portrai-io/CELLama
function: bench.embedders.pretrained.cellama:embed
parameters: {n_genes: 30, max_tokens: 256}
slow: {cpu_seconds_per_1000_cells: 86}
weights:
  source: https://huggingface.co/sentence-transformers/all-MiniLM-L12-v2
  hub_revision: a50ef00143b4d5391434df20ae11632588ac25be
  files:
    - 1_Pooling/config.json
    - config.json
    - config_sentence_transformers.json
    - model.safetensors
    - modules.json
    - sentence_bert_config.json
    - tokenizer.json
    - tokenizer_config.json
  tried: true
pretraining:
  data: English text, and no cells.
  overlap: None.
libraries: [sentence-transformers, transformers, torch]
extra: pretrained
