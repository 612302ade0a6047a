# Seurat's anchor-based integration, by its version 4 route.
# Arguments: cca|rpca, genes, components, counts.mtx, embedding.csv, report.json, k.anchor, k.weight
# Raise `revision` on both cards if an edit changes the output.
suppressPackageStartupMessages(library(Seurat))
options(future.globals.maxSize = Inf, Seurat.object.assay.version = "v3")

arguments <- commandArgs(trailingOnly = TRUE)
reduction <- arguments[1]
n_components <- as.integer(arguments[3])
k_anchor <- as.integer(arguments[7])
most_k_weight <- as.integer(arguments[8])
dims <- seq_len(n_components)

beside_counts <- function(name) {
  path <- file.path(dirname(arguments[4]), name)
  read.delim(path, colClasses = "character", na.strings = character())
}
cells <- beside_counts("cells.tsv")
counts <- as(Matrix::readMM(arguments[4]), "CsparseMatrix")
# Seurat rewrites some characters in gene names, and no step needs the real ones.
dimnames(counts) <- list(paste0("gene", seq_len(nrow(counts))), cells$id)
# Genes that are given take the place of Seurat's own choice.
given <- rownames(counts)[beside_counts("genes.tsv")$selected == "True"]
n_genes <- if (length(given)) length(given) else as.integer(arguments[2])

normalised <- function(ids) {
  object <- NormalizeData(CreateSeuratObject(counts[, ids]), verbose = FALSE)
  if (!length(given)) return(FindVariableFeatures(object, nfeatures = n_genes, verbose = FALSE))
  VariableFeatures(object) <- given
  object
}

with_components <- function(object, genes = VariableFeatures(object)) {
  object <- ScaleData(object, features = genes, verbose = FALSE)
  RunPCA(object, features = genes, npcs = n_components, verbose = FALSE)
}

integrated <- function(batches) {
  genes <- SelectIntegrationFeatures(batches, nfeatures = n_genes, verbose = FALSE)
  if (reduction == "rpca") batches <- lapply(batches, with_components, genes)
  anchors <- FindIntegrationAnchors(
    batches,
    anchor.features = genes, dims = dims, reduction = reduction, k.anchor = k_anchor,
    verbose = FALSE
  )
  # k.weight can't exceed a batch's anchored cells, and only trying shows how many those are.
  for (k_weight in unique(pmin(most_k_weight, c(Inf, 100, 50, 30, 20, 10, 5)))) {
    object <- try(IntegrateData(anchors, dims = dims, k.weight = k_weight, verbose = FALSE))
    if (!inherits(object, "try-error")) {
      note <- if (k_weight < most_k_weight) paste("few anchors, so k.weight was", k_weight) else ""
      return(list(object = object, note = note))
    }
  }
  stop("no k.weight down to 5 worked: ", conditionMessage(attr(object, "condition")))
}

# In order of first appearance, so that neither spelling nor locale decides which is merged first.
batches <- lapply(unname(split(cells$id, factor(cells$batch, unique(cells$batch)))), normalised)
result <- if (length(batches) > 1) {
  integrated(batches)
} else {
  list(object = batches[[1]], note = "one batch, so nothing was corrected")
}

write.csv(Embeddings(with_components(result$object), "pca"), arguments[5])
versions <- list(R = as.character(getRversion()), Seurat = as.character(packageVersion("Seurat")))
jsonlite::write_json(list(note = result$note, libraries = versions), arguments[6], auto_unbox = TRUE)
