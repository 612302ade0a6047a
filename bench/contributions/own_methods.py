"""The methods and selectors that a person names: by id, as a function, or by a card's file.

Naming a function imports it. So the check, the review, the ranking and the site never come here.
"""

import inspect
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from bench.embedders.catalog import MethodCard, MethodType, method_card, method_cards
from bench.embedders.parameters import as_id
from bench.errors import BenchError
from bench.runner.own_code import OwnFunction
from bench.selectors.catalog import SelectorCard, Visible, selector_card, selector_cards

if TYPE_CHECKING:
    # Imported only to read a card, since its YAML library changes the caller's warning filters.
    from bench.contributions.cards import ContributionCard

Named = str | Path | Callable[..., Any]

OWN_SELECTOR_SIZE = 2000


def choose_embedder(name: Named) -> MethodCard:
    """A function with no card is taken for an integration method: it is given the batches."""
    if not callable(name) and not _is_own(name):
        return method_card(str(name))
    if _is_card(name):
        from bench.contributions.cards import runnable_card
        from bench.contributions.document import read_document

        if not read_document(path := Path(str(name))).get("function"):
            return runnable_card(path)
    card, fields = _described(name, lists_genes=False)
    return MethodCard(type=cast(MethodType, card.method_type if card else "integration"), **fields)


def choose_selector(name: Named) -> SelectorCard:
    """Only a card of the type `supervised` gets its function the labels."""
    if not callable(name) and not _is_own(name):
        return selector_card(str(name))
    from bench.selectors.own import score_with

    card, fields = _described(name, lists_genes=True)
    sees_labels = bool(card and card.method_type == "supervised")
    takes = [each for each in ("n_genes", "seed") if each in fields["more_parameters"]]
    for each in takes:
        del fields["more_parameters"][each]
        if each in fields.get("parameters", ()):
            raise BenchError(f"{name} can't fix {each}, which each run gives to the function.")
    fields["function"] = partial(score_with, fields["function"], takes)
    sees: tuple[Visible, ...] = ("counts", "gene names", "batches")
    return SelectorCard(
        **fields,
        family="supervised" if sees_labels else "model",
        sees=(*sees, "labels") if sees_labels else sees,
        size=OWN_SELECTOR_SIZE,
        agreement="",
        named="" if callable(name) else _from_any_folder(str(name)),
    )


def value_of(text: str) -> Any:
    """What a typed parameter stands for.

    >>> [value_of(text) for text in ["4", ".5", "1e-3", "True", "none", "cosine"]]
    [4, 0.5, 0.001, True, None, 'cosine']
    """
    for read in (int, float, lambda word: json.loads(word.lower().replace("none", "null"))):
        try:
            if not isinstance(value := read(text), str | list | dict):
                return value
        except ValueError:
            continue
    return text


def _from_any_folder(name: str) -> str:
    """A card's or a script's whole path, for the command that the advice gives later."""
    return str(Path(name).absolute()) if Path(name.rpartition(":")[0] or name).is_file() else name


def _is_card(name: Named) -> bool:
    return not callable(name) and Path(name).suffix.lower() in (".yaml", ".yml")


def _is_own(name: str | Path) -> bool:
    if not isinstance(name, str | Path):
        raise BenchError(f"A method is an id or a function, and not {name!r}.")
    if str(name).endswith(".py"):
        raise BenchError(f"Name the function too, as in {name}:my_function.")
    return _is_card(name) or ":" in str(name)


def _described(
    name: Named, *, lists_genes: bool
) -> tuple["ContributionCard | None", dict[str, Any]]:
    """The user's card, if any, and the fields that an embedder's and a selector's share."""
    if callable(name):
        called = getattr(name, "__name__", "function").strip("<>")
        return None, {"id": as_id([called]), "name": called, "function": name} | _signature(name)
    card, reference, folder = None, str(name), Path.cwd()
    if _is_card(name):
        (card, reference), folder = _read(Path(name), lists_genes=lists_genes), Path(name).parent
    own, function = OwnFunction.named(reference, folder)
    fields: dict[str, Any] = _signature(function) | {
        "id": card.id if card else as_id([own.id]),
        "name": card.name if card else own.id,
        "function": own,
        "revision": f"{card.version}-{own.revision}" if card and card.version else own.revision,
        "parameters": {key: value_of(text) for key, text in card.parameters.items()}
        if card
        else {},
    }
    for key in fields["parameters"].keys() - fields["more_parameters"].keys():
        if not fields["takes_any_parameter"]:
            raise BenchError(f"{name} has the parameter {key!r}, which {reference} doesn't take.")
    return card, fields


def _signature(function: Callable[..., Any]) -> dict[str, Any]:
    """Its parameters after the counts. Their defaults are the function's own business."""
    parameters = list(inspect.signature(function).parameters.values())
    named = [p for p in parameters[1:] if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return {
        "more_parameters": dict.fromkeys(each.name for each in named),
        "takes_any_parameter": any(each.kind == each.VAR_KEYWORD for each in parameters),
    }


def _read(path: Path, *, lists_genes: bool) -> tuple["ContributionCard", str]:
    from bench.contributions.cards import read_card

    card = read_card(path)
    if card.rules.lists_genes != lists_genes:
        wanted = "a selector's, with 'track: atlas'" if lists_genes else "an embedding method's"
        raise BenchError(f"{path} is a card of the {card.track} track. This needs {wanted}.")
    if card.id in (selector_cards() if lists_genes else method_cards()):
        raise BenchError(f"{path} has the id of the built-in method {card.id!r}. Choose another.")
    if not card.function or card.command:
        raise BenchError(f"{path} must have 'function: my_module:my_function', and no command.")
    return card, card.function
