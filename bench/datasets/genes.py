"""What the gene table of an .h5ad file says about its genes."""

import pandas as pd

# As CELLxGENE, scanpy's 10x readers and Bioconductor name them, compared in lower case.
SYMBOL_COLUMNS = ("symbol", "feature_name", "gene_symbols", "gene_symbol", "gene_name")
ENSEMBL_COLUMNS = ("ensembl", "ensembl_id", "feature_id", "gene_ids", "gene_id", "id")

ENSEMBL_ID = r"ENS[A-Z]*G\d{11}"
SPECIES_BY_PREFIX = {"ENSG0": "human", "ENSMUSG0": "mouse"}


def genes_of(var: pd.DataFrame) -> pd.DataFrame:
    """The genes under the file's own names, with `symbol` and `ensembl` where it has them."""
    names = pd.Series(var.index, dtype=str)
    columns = {
        name.casefold(): var[name].astype("string").fillna("").reset_index(drop=True).astype(str)
        for name in var
        if str(name).casefold() in (*SYMBOL_COLUMNS, *ENSEMBL_COLUMNS)
    }
    symbols = [*(columns[name] for name in SYMBOL_COLUMNS if name in columns), names]
    ids = [*(columns[name] for name in ENSEMBL_COLUMNS if name in columns), names]
    found = {
        "symbol": [each for each in symbols if not _mostly(each, rf"{ENSEMBL_ID}|\d*$")],
        "ensembl": [each for each in ids if _mostly(each, ENSEMBL_ID)],
    }
    genes = pd.DataFrame(
        {kind: options[0].to_numpy() for kind, options in found.items() if options}, index=var.index
    )
    if "symbol" in genes:
        # CELLxGENE adds the id to a symbol that repeats, and gives the id where there is no symbol.
        genes["symbol"] = genes["symbol"].str.replace(rf"(^|_){ENSEMBL_ID}.*", "", regex=True)
    return genes


def species_of(genes: pd.DataFrame) -> str | None:
    """The species, where Ensembl ids leave no doubt of it."""
    if "ensembl" not in genes:
        return None
    found = [
        species
        for prefix, species in SPECIES_BY_PREFIX.items()
        if genes["ensembl"].str.startswith(prefix).any()
    ]
    return found[0] if len(found) == 1 else None


def _mostly(names: pd.Series, pattern: str) -> bool:
    # Not all: spike-ins and transgenes have no id, and some genes have no symbol.
    return bool(names.str.match(pattern).mean() > 0.5)
