name: Mouse skin
collection: starter
tissue: Skin
species: mouse
study: Joost 2016
citation: Joost et al., Cell Systems (2016)
doi: 10.1016/j.cels.2016.08.010
origin: >-
  A subset, redistributed in the RSoptSC package. Spike-ins are left out. The labels are the
  study's authors'.
caveat: It is small, and is treated as one batch, so batch mixing is undefined.
batch_kind: none
batch_meaning: One batch
cells: 720
genes: 24378
labels: 5
batches: 1
fingerprint: "1a201126fd90d3fa"
loader: bench.datasets.loaders.text:skin
sources:
  - file: GSE67602_JoostData.csv.bz2
    url: https://raw.githubusercontent.com/mkarikom/RSoptSC/052195bb98157e6a35957b71141ef1bf5bb9f024/inst/extdata/GSE67602_JoostData.csv.bz2
    sha256: 8b59a896859f0fba6c953eda9643697acc78c38b4d0424ec8b343d8ec3759909
  - file: GSE67602_JoostGenes.csv.bz2
    url: https://raw.githubusercontent.com/mkarikom/RSoptSC/052195bb98157e6a35957b71141ef1bf5bb9f024/inst/extdata/GSE67602_JoostGenes.csv.bz2
    sha256: 2ed3380f0405ebc507a3590fa4643aeb9a334a0a8330bc79a6a920d5574360e8
  - file: GSE67602_JoostCells.csv.bz2
    url: https://raw.githubusercontent.com/mkarikom/RSoptSC/052195bb98157e6a35957b71141ef1bf5bb9f024/inst/extdata/GSE67602_JoostCells.csv.bz2
    sha256: 92ee728e84404c5c221d27f5458590724127422761b65a05bc2da54f8fd4bbe9
  - file: GSE67602_JoostAnnotation.csv.bz2
    url: https://raw.githubusercontent.com/mkarikom/RSoptSC/052195bb98157e6a35957b71141ef1bf5bb9f024/inst/extdata/GSE67602_JoostAnnotation.csv.bz2
    sha256: 2041aa4b643d9568fdf4363f7b48403ddaf6177d9cbe510d5b021d03fcfa6724
