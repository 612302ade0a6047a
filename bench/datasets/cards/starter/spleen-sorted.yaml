name: Sorted mouse spleen cells
collection: starter
tissue: Spleen
species: mouse
study: Jaitin 2014
citation: Jaitin et al., Science (2014)
doi: 10.1126/science.1247651
origin: >-
  The study's MARS-seq wells that were sorted with one cell, redistributed in the
  singlecellRNAseqData package (GPL-2 licence). Spike-ins, wells without counts and the mixed groups
  (CD11c+ and splenocytes) are left out. The labels are the authors' sort gates.
caveat: >-
  The sort gates are confounded with the sequencing run, so a method can separate them by a
  technical difference. Some wells have only a few counts, and a spreadsheet turned some gene
  symbols into dates. It is treated as one batch, so batch mixing is undefined.
batch_kind: none
batch_meaning: One batch
cells: 638
genes: 20107
labels: 9
batches: 1
fingerprint: "366ddb90d197aaba"
loader: bench.datasets.loaders.r_objects:spleen_sorted
sources:
  - file: MouseJaitinSpleen.rda
    url: https://raw.githubusercontent.com/kkdey/singlecellRNAseqData/ed65c575ffb63821d0455704e643c7913749f33a/data/MouseJaitinSpleen.rda
    sha256: a76dae744ca96bb74369c35a2919ec617bd7d7f56e3bf7616f2ef20ade5aee2b
