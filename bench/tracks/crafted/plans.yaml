# The published experiments. Each base was chosen from cell counts and known biology, before any
# selector had been run on it.

pancreas-mouse:
  base:
    host: beta
    labels: [alpha, beta, delta]
    batch: mouse2
  reason: >-
    Beta cells differ between the two mice, in depth (medians of 2,900 and 6,952 counts) and in
    expression, so together they would be two groups before any crafting. The base keeps the mouse
    with more of them, and its three cell types of over 100 cells, each marked by a hormone of its
    own.
  whole: true

blood-sorted:
  base:
    host: CD56+ NK
    labels: [CD14+ Monocyte, CD19+ B, CD56+ NK]
  reason: >-
    Three separate lineages. The six T-cell samples overlap each other, the cytotoxic ones resemble
    NK cells, and CD34+ progenitors are a mixture. Of the three, only NK cells have 50 genes in the
    medium region, so they are the host.
  whole: true
  pairs:
    - [CD4+/CD25 T Reg, CD4+/CD45RO+ Memory]
    - [CD19+ B, CD4+/CD25 T Reg]

pancreas-tumour:
  base:
    host: Ductal - CRISP3 high/centroacinar like
    labels: [Cancer clone B, Ductal - CRISP3 high/centroacinar like, T cells & NK cells]
  reason: >-
    A tumour, beside two healthy tissues. Its largest cell type, from one sample, has enough cells
    for a rare group of over 20. The other three ductal types resemble the host, and the two cancer
    clones each other, so the base keeps the larger clone and the largest immune type.
  multik: false
