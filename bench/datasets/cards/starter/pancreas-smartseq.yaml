name: Human pancreas, Smart-seq2
collection: starter
tissue: Pancreas
species: human
study: Segerstolpe 2016
citation: Segerstolpe et al. (2016), inferred
origin: >-
  A subset of cells and genes, redistributed in the NeuCA package (GPL-2 licence) with its labels.
  The file doesn't name its study, which was inferred from the file's name, genes or cell ids.
  Spike-ins are left out.
caveat: >-
  The package kept 2,000 preselected genes and spike-ins, so the dataset is for the embedding track
  alone. Two of the three donors are diabetic, so mixing the batches may also remove biology.
batch_kind: partly-biological
batch_meaning: Donor
preselected_genes: true
cells: 702
genes: 1989
labels: 6
batches: 3
fingerprint: "87f3d22c95e860a2"
loader: bench.datasets.loaders.r_objects:pancreas_smartseq
sources:
  - file: Seg_scRNA.RData
    url: https://raw.githubusercontent.com/haoharryfeng/NeuCA/239179ab11b653164a599b3187e428799c74ce69/data/Seg_scRNA.RData
    sha256: 17cac213f8c23b1c509cda646c6246d47f8eb9029763d60717bd9a4f982899cc
