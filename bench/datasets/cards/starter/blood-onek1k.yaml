name: Blood of twelve donors
collection: starter
tissue: Blood
species: human
study: Yazar 2022
citation: Yazar et al. (2022), the OneK1K study
origin: >-
  A subset of cells and genes, redistributed in the scDesignPop package (MIT licence). Of its 40
  donors (7,811 cells), the 12 with the most cells are kept, because Seurat's time grows with the
  square of the number of batches. That was decided before any method was scored. The labels are the
  study's authors'.
caveat: >-
  The package kept 1,000 preselected genes, so the dataset is for the embedding track alone. Genes
  are named by Ensembl id.
batch_kind: technical
batch_meaning: Donor
preselected_genes: true
cells: 3094
genes: 1000
labels: 4
batches: 12
fingerprint: "d9a9e85d536a3ce1"
smallest_batch: 228  # The size of the twelfth largest donor.
loader: bench.datasets.loaders.r_objects:blood_onek1k
sources:
  - file: example_sce.rda
    url: https://raw.githubusercontent.com/chrisycd/scDesignPop/e05f1f9c873d413d70efd12d065e6cc53eded081/data/example_sce.rda
    sha256: 36f0d47be65fda1b79c0faa6f6120bd8ae54f9261ae6807dd80f958edefe9101
