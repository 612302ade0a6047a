name: Random embedding
type: control
summary: Noise, the floor. It knows no biology, and mixes batches perfectly.
recipe: 50 independent standard normal values for each cell.
function: bench.embedders.controls:random
parameters: {n_dimensions: 50, seed: 0}
ignores_labels: true
libraries: [numpy]
