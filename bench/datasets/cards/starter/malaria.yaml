name: Malaria parasites in blood
collection: starter
tissue: Blood-stage parasites
species: P. berghei
study: Malaria Cell Atlas
citation: The Malaria Cell Atlas, Science 365:eaaw2619
origin: >-
  The 10x data of the study's own repository (GPL-3 licence). The labels are the authors' clusters.
caveat: >-
  The labels are clusters along the parasite's cycle, not distinct cell types. Genes are named by
  id, not by symbol. It is one batch, so batch mixing is undefined.
batch_kind: none
batch_meaning: One batch
cells: 4884
genes: 4890
labels: 10
batches: 1
fingerprint: "c571becb75dffd0e"
loader: bench.datasets.loaders.text:malaria
sources:
  - file: allpb10x_counts.csv.zip
    url: https://raw.githubusercontent.com/vhowick/MalariaCellAtlas/4e19a713d0681b118cc7e229133489f039b8766b/Expression_Matrices/10X/allpb10x/allpb10x_counts.csv.zip
    sha256: 8088ce775d889f0be9f2fc1c3889a510455ddf6a6c6f7ae0732de7a8d51b02c6
  - file: allpb10x_pheno.csv
    url: https://raw.githubusercontent.com/vhowick/MalariaCellAtlas/4e19a713d0681b118cc7e229133489f039b8766b/Expression_Matrices/10X/allpb10x/allpb10x_pheno.csv
    sha256: e67ddbe13f51ca9e347a5c5853a3bce4cd4b2aaa0dadbdaed86574da40bacf4e
