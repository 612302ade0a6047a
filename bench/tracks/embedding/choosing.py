"""From `--method`, `--param` and `--weights` to the cards of the rows that they ask for."""

from itertools import product
from pathlib import Path
from typing import Any

from bench.contributions.own_methods import choose_embedder, value_of
from bench.embedders.catalog import MethodCard, runnable_cards
from bench.errors import BenchError
from bench.tracks.embedding.model_files import with_own_weights
from bench.tracks.embedding.variants import no_such_parameter, with_parameters


def choose_methods(
    names: list[str], settings: list[str], weights: Path | None = None
) -> list[MethodCard]:
    """A card for each method and each combination of the values of the parameters that it has."""
    methods = [_named(name) for name in dict.fromkeys(names)]
    if weights and sum(bool(card.weights) for card in methods) != 1:
        raise BenchError("--weights is for one pretrained method. Name just one with --method.")
    values = _values_by_name(settings)
    for name in values:
        if not any(card.takes(name) for card in methods):
            raise no_such_parameter(name, methods)

    cards: dict[str, MethodCard] = {}
    for method in methods:
        if weights and method.weights:
            method = _with_arguments(with_own_weights(method, weights), "--weights", str(weights))
        own = {name: texts for name, texts in values.items() if method.takes(name)}
        for texts in product(*own.values()):
            card = _variant(method, dict(zip(own, texts, strict=True)))
            other = cards.setdefault(card.id, card)
            if other.model_copy(update={"arguments": card.arguments}) != card:
                raise BenchError(f"Two cards have the id {card.id!r}. Change one.")
    return list(cards.values())


def _named(name: str) -> MethodCard:
    card = choose_embedder(name)
    return card if name in runnable_cards() else _with_arguments(card, "--method", name)


def _variant(method: MethodCard, texts: dict[str, str]) -> MethodCard:
    chosen = {name: _value(method, name, text) for name, text in texts.items()}
    words = [word for name, text in texts.items() for word in ("--param", f"{name}={text}")]
    return _with_arguments(with_parameters(method, chosen), *words) if texts else method


def _value(method: MethodCard, name: str, text: str) -> Any:
    # A user's command gets its arguments as they were typed.
    return text if method.is_own and method.command else value_of(text)


def _with_arguments(card: MethodCard, *words: str) -> MethodCard:
    named = card.arguments or (
        () if "--method" in words else ("--method", card.variant_of or card.id)
    )
    return card.model_copy(update={"arguments": (*named, *words)})


def _values_by_name(settings: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for setting in settings:
        name, _, listed = (part.strip() for part in setting.partition("="))
        texts = [text.strip() for text in listed.split(",")]
        if not name or not all(texts):
            raise BenchError(f"--param is a name and values, as in theta=1,2,4, not {setting!r}.")
        values.setdefault(name, []).extend(texts)
    return values
