# `{tissue}` stands for each of the tissues below, whose ids are those of cz-benchmarks.
name: "{tissue} (Tabula Sapiens)"
species: human
study: Tabula Sapiens 2024
citation: The Tabula Sapiens Consortium, bioRxiv (2024)
doi: 10.1101/2024.12.03.626516
origin: >-
  One tissue of Tabula Sapiens v2 (CC BY 4.0), as CZI's cz-benchmarks publishes it. The labels are
  the consortium's, as Cell Ontology terms.
caveat: >-
  The collection's tissues come from one study and share donors, so they are not independent.
  Pretrained models may have seen these cells.
batch_kind: technical
batch_meaning: Each combination of donor, assay, suspension type and source dataset
loader: bench.datasets.loaders.cellxgene:read
url: https://cz-benchmarks-data.s3.amazonaws.com/datasets/v1/cell_atlases/Homo_sapiens/Tabula_Sapiens_v2/homo_sapiens_10df7690-6d10-4029-a47e-0f071bb2df83_{tissue}_v2_curated.h5ad
tissues:
  tsv2_bladder: Bladder
  tsv2_blood: Blood
  tsv2_bone_marrow: Bone_Marrow
  tsv2_ear: Ear
  tsv2_eye: Eye
  tsv2_fat: Fat
  tsv2_heart: Heart
  tsv2_large_intestine: Large_Intestine
  tsv2_liver: Liver
  tsv2_lung: Lung
  tsv2_lymph_node: Lymph_Node
  tsv2_mammary: Mammary
  tsv2_muscle: Muscle
  tsv2_ovary: Ovary
  tsv2_prostate: Prostate
  tsv2_salivary_gland: Salivary_Gland
  tsv2_skin: Skin
  tsv2_small_intestine: Small_Intestine
  tsv2_spleen: Spleen
  tsv2_stomach: Stomach
  tsv2_testis: Testis
  tsv2_thymus: Thymus
  tsv2_tongue: Tongue
  tsv2_trachea: Trachea
  tsv2_uterus: Uterus
  tsv2_vasculature: Vasculature
