"""A user's Python function, named as `module:function`, which any process can import again."""

import importlib
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from bench.errors import BenchError, Unavailable, unknown
from bench.runner.identity import identity
from bench.runner.scripts import checksums


@dataclass(frozen=True)
class OwnFunction:
    module: str
    """A module's name, or the path of a `.py` file."""
    name: str
    folder: Path
    """Looked in before the installed packages."""
    revision: str = ""
    """Changes with the function's file, and with the scripts beside it that it imports."""

    @classmethod
    def named(cls, reference: str, folder: Path) -> tuple["OwnFunction", Callable[..., Any]]:
        """With the function itself. This runs the module, so only call it at a person's word."""
        module, _, name = reference.rpartition(":")
        if not module or not name.isidentifier():
            raise BenchError(f"Name a function as my_module:my_function, not as {reference!r}.")
        own = cls(module, name, folder.absolute())
        function, revision = own._load()
        return replace(own, revision=revision), function

    @property
    def id(self) -> str:
        return f"{Path(self.module).name.removesuffix('.py')}.{self.name}"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        function, revision = self._load()
        if revision != self.revision:
            raise Unavailable(f"The code of {self.id} changed during the run.")
        return function(*arguments, **keywords)

    def _load(self) -> tuple[Callable[..., Any], str]:
        try:
            module = self._import()
        except (Exception, SystemExit) as error:
            raise BenchError(
                f"Can't import {self.module} from {self.folder} or the installed packages. "
                f"{type(error).__name__}: {error}"
            ) from error
        if not callable(function := getattr(module, self.name, None)):
            functions = [name for name, each in vars(module).items() if inspect.isfunction(each)]
            raise unknown(f"function of {self.module}", self.name, functions)
        homes = (getattr(each, "__file__", None) for each in (module, inspect.getmodule(function)))
        files = [Path(home).resolve() for home in homes if home]
        return function, identity(files=checksums(files, self.folder))

    def _import(self) -> ModuleType:
        file = self.folder / Path(self.module.removesuffix(".py") + ".py").expanduser()
        home = str(file.parent)
        if home not in sys.path:
            sys.path.append(home)
        importlib.invalidate_caches()
        if not file.is_file() and not self.module.endswith(".py"):
            return importlib.import_module(self.module)
        # Under a name of its own, as two cards may each have a model.py. And from its text, as
        # neither Python's copy in memory nor its compiled one is sure to show the latest edit.
        spec = spec_from_file_location(f"{file.stem}_{identity(file=str(file))}", file)
        assert spec
        module = sys.modules[spec.name] = module_from_spec(spec)
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
        return module
