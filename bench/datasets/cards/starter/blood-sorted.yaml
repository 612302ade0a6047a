name: Sorted blood
collection: starter
tissue: Blood
species: human
study: Zheng 2017
citation: Zheng et al., Nature Communications (2017)
doi: 10.1038/ncomms14049
origin: >-
  A subset, redistributed in the fastglmpca package. The labels come from the study's bead
  sorting.
caveat: >-
  Each label is a separately sorted sample, so differences between samples count as differences
  between cell types. There is one batch, so batch mixing is undefined.
batch_kind: none
batch_meaning: One batch
cells: 3774
genes: 16791
labels: 10
batches: 1
fingerprint: "577f6364ca61375e"
loader: bench.datasets.loaders.r_objects:blood_sorted
sources:
  - file: pbmc_facs.RData
    url: https://raw.githubusercontent.com/cran/fastglmpca/adfa3ea7c3946857926b09a20a310b087298d379/data/pbmc_facs.RData
    sha256: dc9698286fd19705b6b39049f0dcdd9b87afb84b3c90b6b1a4d40571d458e649
