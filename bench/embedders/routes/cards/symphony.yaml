name: Symphony
type: integration
summary: Harmony on the reference's principal components, with the query mapped by Symphony.
recipe: >-
  30 components of the standardised log counts per 10,000, corrected by Harmony with θ = 1.
  Symphony projects the query onto them, and corrects its batches within Harmony's clusters.
paper: https://doi.org/10.1038/s41467-021-25957-x
code: https://github.com/immunogenomics/symphony
function: bench.embedders.routes.symphony:integrate
map_query: bench.embedders.routes.symphony:map_query
libraries: [harmonypy]
