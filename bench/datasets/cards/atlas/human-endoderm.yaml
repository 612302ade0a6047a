name: Fetal endoderm
collection: atlas
tissue: Endodermal organs
species: human
study: Yu 2021
citation: Yu et al., Cell (2021)
doi: 10.1016/j.cell.2021.04.028
origin: >-
  The study's fetal atlas, which you convert to an .h5ad file, less its undefined cells. The
  labels are the study's authors'.
caveat: >-
  The donors differ in age and in the organs sampled. We have not tried its address or read the
  real file.
batch_kind: partly-biological
batch_meaning: Donor
split:
  query_batches: [HT-184, HT-187, HT-228, HT-232]
  unseen_labels: [Basal like, Ciliated, Hepatocyte, Mesenchyme subtype 4, T cell/NK cell 1]
  reason: The split of Zappia et al. 2025.
loader: bench.datasets.loaders.h5ad:read
options: {matrix: X, label: Cell_type, batch: Individual}
filters:
  - {column: label, drop: [Undefined]}
sources:
  - file: human-endoderm.h5ad
    url: https://data.mendeley.com/datasets/x53tts3zfr/5
    conversion: >-
      Its folder "2. Count matrix and meta data/Fetal atlas" has three files. Take
      Table_fetal_atlas_count.mtx.gz, transposed to cells × genes, as X;
      Table_fetal_atlas_meta_info.csv.gz, with its columns Individual and Cell_type, as obs; and
      Table_fetal_atlas_gene_symbol.csv.gz, which has no header, as the genes' names.
