"""The files that a user's command or function runs or reads. Editing one makes a new job."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from bench.embedders.catalog import MethodCard
from bench.embedders.command import filled
from bench.storage import sha256

_SCRIPT_ENDINGS = (".py", ".r", ".sh", ".jl", ".pl")
_LONGEST_SCRIPT = 2**20  # A longer one is an archive, with a script's first line.
_INTERPRETER = re.compile(r"python[\d.]*|R|Rscript|julia|perl|(ba)?sh|env|conda|(micro)?mamba|uv")


def command_identity(card: MethodCard) -> list[str]:
    """The arguments, and the checksum of each file that they lead to."""
    assert card.command
    program, *arguments = (filled(argument, card.all_parameters) for argument in card.command)
    files = list(_files_named([*arguments, *map(str, card.parameters.values())], card.folder))
    files += _files_named([program], card.folder) if "/" in program else []
    files += _programs_on_path([program, *arguments], has_script=any(map(_is_script, files)))
    return [*card.command, *checksums(files, card.folder)]


def checksums(first: list[Path], folder: Path) -> list[str]:
    """Of these files, and of the scripts that they lead to, beside them or in `folder`."""
    files = list(first)
    for file in files:  # The list grows, by the scripts that these import or call.
        if _is_script(file) and file.stat().st_size < _LONGEST_SCRIPT:
            mentioned = _files_named([file.read_text(errors="replace")], file.parent, folder)
            files += [each for each in mentioned if _is_script(each) and each not in files]
    return [_checksum(file, _last_change(file)) for file in dict.fromkeys(files)]


def _files_named(texts: Iterable[str], *folders: Path) -> Iterator[Path]:
    """A name may be a whole text, follow `--flag=`, be a word in it, or be a Python module's."""
    for text in texts:
        words = dict.fromkeys(re.findall(r"[\w./~+-]+", text))
        modules = [word.strip(".").replace(".", "/") for word in words]
        python = [module + end for module in modules if module for end in (".py", "/__init__.py")]
        for name in [text, text.partition("=")[2], *words, *python]:
            for folder in folders:
                # Most words are no file's name, and some are too long or too odd to be one.
                with suppress(OSError, RuntimeError, ValueError):
                    if (path := folder / Path(name).expanduser()).is_file():
                        yield path.resolve()
                        if name.endswith("/__init__.py"):
                            yield from sorted(path.resolve().parent.rglob("*.py"))


def _programs_on_path(words: list[str], *, has_script: bool) -> list[Path]:
    """Those that may be the method itself. A script's interpreter is like a library: left out."""
    names = [word for word in words if "/" not in word and not _INTERPRETER.fullmatch(word)]
    found = {name: Path(path) for name in names if (path := shutil.which(name))}
    # A compiled program is the method only if it comes first, and is given no script to run.
    return [
        path
        for name, path in found.items()
        if _is_script(path) or (name == words[0] and not has_script)
    ]


def _is_script(file: Path) -> bool:
    try:
        with file.open("rb") as content:
            return file.suffix.lower() in _SCRIPT_ENDINGS or content.read(2) == b"#!"
    except PermissionError:
        return False


def _last_change(file: Path) -> tuple[int, int]:
    return file.stat().st_ctime_ns, file.stat().st_size


@cache
def _checksum(file: Path, change: tuple[int, int]) -> str:
    """Kept until the file changes, since a parameter may name gigabytes of weights."""
    return sha256(file)
