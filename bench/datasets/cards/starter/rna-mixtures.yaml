name: RNA mixtures of three cell lines
collection: starter
tissue: Lung cancer lines
species: human
study: Tian 2019
citation: Tian et al., Nature Methods (2019)
doi: 10.1038/s41592-019-0425-8
origin: >-
  The two RNA mixture plates of the study's sc_mixology repository (MIT licence), on the genes
  common to both. Spike-ins are left out. A label is the share of each line's RNA in the well, which
  is known by design. We swap the source's names H2228 and HCC827: its pure wells of each express
  the genes of the other, as identified by genotype in the study's own single cells. The groups are
  unchanged.
caveat: >-
  The wells hold mixed RNA, not cells. It comes from the same study as the lung cancer cell lines,
  so the two are not independent evidence. Genes are named by Ensembl id.
batch_kind: technical
batch_meaning: Protocol (CEL-seq2 or SORT-seq)
cells: 636
genes: 13880
labels: 7
batches: 2
fingerprint: "6b6cb0e062477592"
loader: bench.datasets.loaders.text:rna_mixtures
sources:
  - file: RNAmix_celseq2.count.csv.gz
    url: https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/RNAmix_celseq2.count.csv.gz
    sha256: 3bc1323f10f74779e69f068cbfd052633049745f69107bba4133368a01ec24b9
  - file: RNAmix_celseq2.metadata.csv.gz
    url: https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/RNAmix_celseq2.metadata.csv.gz
    sha256: b4dfd97335bb24691d22b16748410d42ea08c7dee634d2d9d2584ef2d9e60956
  - file: RNAmix_sortseq.count.csv.gz
    url: https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/RNAmix_sortseq.count.csv.gz
    sha256: 81a2c15fc0fc1216328fa348ad3375b0b2faa604fce9811330b78a190cdfd3d0
  - file: RNAmix_sortseq.metadata.csv.gz
    url: https://raw.githubusercontent.com/LuyiTian/sc_mixology/7d00ffb0bd043467f365a9358d7312f294f13c9f/data/csv/RNAmix_sortseq.metadata.csv.gz
    sha256: 1ea8edd24736c3efdf7dec102e42b01b75df18a811084cfcfd2ea5c87b89fead
