"""A method with other parameters: a row of its own, named after them."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from bench.contributions.own_methods import Named, choose_embedder, choose_selector
from bench.embedders.catalog import MethodCard, method_card
from bench.embedders.parameters import as_id, checked, spelled
from bench.errors import BenchError
from bench.selectors.catalog import SelectorCard, selector_cards
from bench.selectors.select import check_request


def choose_method(method: Named, parameters: Mapping[str, Any] | None = None) -> MethodCard:
    """The card of an id, a function or a card's file. Wrong parameters are refused here."""
    return with_parameters(choose_embedder(method), parameters or {})


def with_parameters(card: MethodCard, chosen: Mapping[str, Any]) -> MethodCard:
    if not chosen:
        return card
    for name in chosen:
        if not card.takes(name):
            raise no_such_parameter(name, [card])
    if card.is_own:
        changes: dict[str, Any] = {"parameters": card.parameters | dict(chosen)}
    else:
        chosen = {name: _checked(card, name, value) for name, value in chosen.items()}
        changes = _built_in_changes(card, chosen)
    words = spelled(chosen)
    names = {"id": as_id([card.id, *words]), "name": f"{card.name} ({', '.join(words)})"}
    origin = {"variant_of": card.id, "chosen": dict(chosen), "baseline": False}
    return card.model_copy(update=changes | names | origin)


def start_of(card: MethodCard) -> MethodCard | None:
    """The method that it starts from, with the same choices: scANVI needs scVI of its own size."""
    if not card.starts_from:
        return None
    start = method_card(card.starts_from)
    return with_parameters(start, {n: v for n, v in card.chosen.items() if start.takes(n)})


def no_such_parameter(name: str, cards: Iterable[MethodCard]) -> BenchError:
    known = "; ".join(f"{card.id}: {', '.join(card.all_parameters) or 'none'}" for card in cards)
    return BenchError(f"Unknown parameter {name!r}. These are the parameters of {known}.")


def _checked(card: MethodCard, name: str, value: Any) -> Any:
    if value is None or (isinstance(value, str) and value == "auto"):
        return card.all_parameters[name]
    if isinstance(default := card.all_parameters[name], str | bool):
        if type(value) is not type(default):
            raise BenchError(f"{name} must be like its default, {default!r}, and not {value!r}.")
        return value
    return _genes(value) if name == "genes" else checked(name, value)


def _genes(value: Any) -> SelectorCard | Path | list[str]:
    if isinstance(value, SelectorCard):
        return value
    if isinstance(value, str | PathLike):
        path = Path(value).expanduser()
        is_selector = value in selector_cards() or path.suffix.lower() in (".yaml", ".yml")
        if not is_selector and path.is_file():
            return path.absolute()
        if not is_selector and path.suffix and ":" not in path.name:
            raise BenchError(f"There is no file {value}, to read genes from.")
        if str(value).isupper():
            raise BenchError(f"{value} is no selector. Give genes' names in a file, one on a line.")
        return choose_selector(str(value))
    if callable(value):
        return choose_selector(value)
    names = list(value) if isinstance(value, Iterable) else []
    if not names or not all(isinstance(name, str) for name in names):
        raise BenchError("genes must be a selector's id, a list of genes' names or a file of them.")
    return sorted(set(map(str, names)))


def _built_in_changes(card: MethodCard, chosen: dict[str, Any]) -> dict[str, Any]:
    numbers = {name: value for name, value in chosen.items() if name != "genes"}
    # A default that is spelled out still gives the embedding that is in the cache.
    parameters = card.parameters | {n: v for n, v in numbers.items() if v != card.all_parameters[n]}
    if (genes := chosen.get("genes")) is None:
        return {"parameters": parameters}
    kind, size = card.type, numbers.get("n_genes")
    if isinstance(genes, SelectorCard):
        check_request(genes, n_genes=size, seed=0, has_labels=True)
        size = size or genes.size
        # The row has seen whatever its selector has.
        if "labels" in genes.sees:
            kind = "sees-labels"
        elif "batches" in genes.sees and kind == "zero-shot":
            kind = "integration"
    elif size:
        raise BenchError("A list of genes is used whole, so give n_genes only with a selector.")
    return {"parameters": parameters | {"n_genes": size}, "type": kind}
