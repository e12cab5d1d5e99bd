"""Running property files, and finding what they declare."""

from __future__ import annotations

import ast
import inspect
import os
import re
import sys
import tokenize
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from ._bundle import Bundle
from ._engine import Json, PathReads, engine
from ._marks import KeaTest, Precondition

_OWN_FOLDER = os.path.dirname(__file__)
_PLAIN = (str, int, float, list, type(None))


@dataclass
class Declared:
    owner: type[KeaTest]
    method: Callable[[Any], object]
    clauses: list[Precondition] = field(default_factory=list)


def _values_in(line: str, error: BaseException) -> str:
    """The plain local variables that the line names."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    values = {name: frame.f_locals[name] for name in re.findall(r"\w+", line) if name in frame.f_locals}
    plain = [f"{name} = {value!r}" for name, value in values.items() if isinstance(value, _PLAIN)]
    return ", with " + ", ".join(plain) if plain else ""


def describe(error: BaseException, file: str) -> Json:
    """Its message, and its place in the user's code, which is `file` where the traceback has none."""
    frames = [it for it in traceback.extract_tb(error.__traceback__) if os.path.dirname(it.filename) != _OWN_FOLDER]
    own = [frame for frame in frames if frame.filename == file] or frames
    if isinstance(error, SyntaxError) and error.filename:
        message = f"{type(error).__name__}: {error.msg}"
        return {"message": message, "file": error.filename, "line": error.lineno or 1, "calls": []}
    place = (own[-1].filename, own[-1].lineno) if own else (file, 1)
    if isinstance(error, AssertionError) and frames:
        message = str(error) or f"`{frames[-1].line}` failed{_values_in(frames[-1].line or '', error)}"
    else:
        message = "".join(traceback.format_exception_only(type(error), error))
        if frames:
            message += "Traceback (most recent call last):\n" + "".join(traceback.format_list(frames))
    calls = [str(frame.lineno) for frame in reversed(own[:-1])]
    return {"message": message.rstrip(), "file": place[0], "line": place[1] or 1, "calls": calls}


def _clauses(holds: Precondition, tree: ast.Module, path: str) -> list[tuple[str, Precondition]]:
    """The operands of a lambda's `and`, so that kea can steer by them, and say which never held."""
    code = getattr(holds, "__code__", None)
    if code is None or code.co_name != "<lambda>":
        return [(getattr(holds, "__name__", "its precondition"), holds)]
    found = [node for node in ast.walk(tree) if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno]
    if len(found) != 1 or code.co_filename != path or code.co_freevars or found[0].args.defaults:
        return [(f"the precondition at line {code.co_firstlineno}", holds)]
    body = found[0].body
    operands = body.values if isinstance(body, ast.BoolOp) and isinstance(body.op, ast.And) else [body]
    parts = (ast.Expression(ast.copy_location(ast.Lambda(found[0].args, it), found[0])) for it in operands)
    functions = (eval(compile(part, code.co_filename, "eval"), holds.__globals__) for part in parts)
    return list(zip(map(ast.unparse, operands), functions))


class Files:
    def __init__(self) -> None:
        self.declared: list[Declared] = []
        self._initializers: set[str] = set()

    def load(self, path: str) -> Json:
        try:
            with tokenize.open(path) as file:
                tree = ast.parse(file.read(), path)
            module = self._run(tree, path)
            classes = [it for it in vars(module).values() if isinstance(it, type) and it.__module__ == module.__name__]
            owners = [it for it in dict.fromkeys(classes) if issubclass(it, KeaTest)]
            return {"items": [item for owner in owners for item in self._items(owner, module, tree, path)]}
        except (Exception, SystemExit) as error:  # noqa: BLE001 - kea reports it
            return {"items": [], "error": describe(error, path)}

    @staticmethod
    def _run(tree: ast.Module, path: str) -> ModuleType:
        """As Python Kea does, it runs in its own folder, and can import the files beside it."""
        folder, here = os.path.dirname(os.path.abspath(path)), os.getcwd()
        sys.path.insert(1, folder)
        module = ModuleType(f"kea_file_{len(sys.modules)}")
        module.__file__ = os.path.abspath(path)
        sys.modules[module.__name__] = module
        os.chdir(folder)
        try:
            exec(compile(tree, path, "exec"), vars(module))  # noqa: S102 - the user named this file
        finally:
            os.chdir(here)
        return module

    def _items(self, owner: type[KeaTest], module: ModuleType, tree: ast.Module, path: str) -> list[Json]:
        members = inspect.getmembers(owner)
        has_bundle = any(isinstance(value, Bundle) for _, value in [*members, *vars(module).items()])
        items = []
        for name, method in members:
            role = getattr(method, "kea_role", None) if inspect.isfunction(method) else None
            if role is None or role == "initializer" and self._is_copy(method, tree):
                continue
            preconditions = getattr(method, "kea_preconditions", [])
            clauses = [clause for holds in preconditions for clause in _clauses(holds, tree, path)]
            item = {"role": role, "owner": owner.__name__, "name": name, "line": method.__code__.co_firstlineno}
            item |= {"number": len(self.declared), "has_bundle": has_bundle, "clauses": [it[0] for it in clauses]}
            self.declared.append(Declared(owner, method, [holds for _, holds in clauses]))
            items.append(item | (self._read_path(owner, method) if role == "main_path" else {}))
        return items

    def _is_copy(self, method: Any, tree: ast.Module) -> bool:
        line = method.__code__.co_firstlineno
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        bodies = (node.body for node in functions if any(it.lineno == line for it in node.decorator_list))
        body = "".join(ast.dump(statement) for statement in next(bodies, [])) or str(id(method))
        is_copy = body in self._initializers
        self._initializers.add(body)
        return is_copy

    @staticmethod
    def _read_path(owner: type[KeaTest], method: Any) -> Json:
        engine.path = []
        try:
            method(owner())
            return {"steps": engine.path}
        except PathReads:
            return {"role": "reading_path"}
        except Exception as error:  # noqa: BLE001 - kea reports it
            return {"error": describe(error, method.__code__.co_filename)}
        finally:
            engine.path = None
