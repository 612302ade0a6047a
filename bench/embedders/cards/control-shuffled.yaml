name: PCA shuffled within cell types
type: control
summary: A ceiling that shows how far knowing the labels can game the batch metrics.
recipe: >-
  The PCA embedding, with its rows dealt out at random among the cells of each type. Cell types stay
  where they were, and batches mix perfectly, though nothing has been corrected.
function: bench.embedders.controls:shuffled_within_labels
starts_from: pca
parameters: {seed: 0}
libraries: [numpy]
