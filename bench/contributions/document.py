"""A stranger's YAML file, read as plain text, lists and mappings, with the line of each."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from bench.contributions.problems import Problem

MOST_BYTES = 64_000

Keys = tuple[str | int, ...]


@dataclass
class Document:
    """Every value stays as it was typed, so version 1.10 isn't 1.1. Empty ones are left out."""

    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Keys, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def get(self, *keys: str) -> Any:
        """The value under these nested keys, or None."""
        value: Any = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def problem(self, keys: Keys, message: str, *, warning: bool = False) -> Problem:
        """At the line of `keys`, or of the nearest entry that would hold them."""
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return Problem(self.path, self.lines.get(keys, 1), message, warning)


def read_document(path: Path) -> Document:
    """A file that can't be read gives no data, and one problem."""
    if not path.is_file():
        return _unreadable(path, 0, "There is no such file.")
    if (size := path.stat().st_size) > MOST_BYTES:
        return _unreadable(path, 0, f"Too large: {size:,} bytes; a card may have {MOST_BYTES:,}.")
    try:
        return parse_document(path, path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        return _unreadable(path, 0, "This is not UTF-8 text. Save it as UTF-8.")


def parse_document(path: Path, text: str) -> Document:
    document = Document(path)
    try:
        root = YAML(typ="safe", pure=True).compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        return _unreadable(path, mark.line + 1 if mark else 0, f"This is not valid YAML: {cause}.")
    except Exception:  # Deep nesting, odd escapes and unknown versions each raise their own.
        return _unreadable(path, 0, "This is not plain YAML.")
    if isinstance(root, MappingNode):
        document.data = _plain(root, (), document) or {}
    if not document.data and not document.problems:
        return _unreadable(path, 1, "A card holds fields, such as 'name: My method'.")
    return document


def _unreadable(path: Path, line: int, message: str) -> Document:
    return Document(path, problems=[Problem(path, line, message)])


def _plain(node: Node, keys: Keys, document: Document) -> Any:
    if node.anchor:  # A few lines of aliases can expand to gigabytes.
        document.problems.append(document.problem(keys, "A card may have no anchors or aliases."))
        return None
    if isinstance(node, ScalarNode):
        return None if node.tag == "tag:yaml.org,2002:null" else node.value
    if isinstance(node, SequenceNode):
        return [_plain(item, (*keys, at), document) for at, item in enumerate(node.value)]
    mapping = {}
    for key_node, value_node in node.value:
        key = key_node.value if isinstance(key_node, ScalarNode) else "?"
        repeated = (*keys, key) in document.lines
        document.lines[*keys, key] = key_node.start_mark.line + 1
        if repeated:
            document.problems.append(document.problem((*keys, key), f"{key!r} is repeated."))
        if (value := _plain(value_node, (*keys, key), document)) is not None:
            mapping[key] = value
    return mapping or None
