name: Harmony
type: integration
baseline: true
summary: Moves principal components so that each soft cluster holds a mix of batches.
recipe: >-
  The PCA recipe's first 30 components, then harmonypy with its defaults. With one batch, the
  components unchanged.
paper: https://doi.org/10.1038/s41592-019-0619-0
code: https://github.com/slowkow/harmonypy
function: bench.embedders.harmony:harmony
parameters: {n_genes: 2000, n_components: 30}
more_parameters: {genes: null, theta: 2, seed: 0}
shares_steps: true
changes_counts: false
libraries: [harmonypy]
