"""Writes the type stubs of the nodes again, from the catalogue of the installed package."""

import textwrap
from inspect import Parameter
from pathlib import Path

from noiseloom._builders import docstring, parameters, python_name, receiver
from noiseloom.catalogue import Key, NodeType, node_types

PACKAGE = Path(__file__).parents[1] / "python" / "noiseloom"

HEADER = """\
# scripts/write_stubs.py writes this file from the catalogue.
from collections.abc import Mapping, Sequence
from typing import Literal

from ._node import Input, Node

"""

ANNOTATIONS = {
    "input": "Input",
    "inputs": "Sequence[Input]",
    "flag": "bool",
    "number": "float",
    "whole": "int",
    "number_or_numbers": "float | Sequence[float]",
    "numbers": "Sequence[float]",
    "wholes": "Sequence[int]",
    "rows": "Sequence[Sequence[float]]",
    "text": "str",
    "tables": "Sequence[Mapping[str, object]]",
    "other": "object",
}


def declaration(key: Key, parameter: Parameter) -> str:
    if parameter.name == "self":
        return "self"
    annotation = f"Literal{list(key.keywords)}" if key.keywords else ANNOTATIONS[key.kind]
    if key.is_required:
        return f"{parameter.name}: {annotation}"
    optional = " | None" if key.default is None else ""
    return f"{parameter.name}: {annotation}{optional} = {key.default!r}"


def stub(node_type: NodeType, *, as_method: bool) -> str:
    pairs = parameters(node_type, as_method=as_method)
    declared = [declaration(*pair) for pair in pairs]
    positional = sum(parameter.kind != Parameter.KEYWORD_ONLY for _, parameter in pairs)
    if positional < len(pairs):
        declared.insert(positional, "*")
    text = textwrap.indent(f'"""{docstring(node_type, as_method=as_method)}\n"""\n', "    ")
    return f"def {python_name(node_type.name)}({', '.join(declared)}) -> Node:\n{text}"


def stubs() -> dict[Path, str]:
    """The text of each file."""
    functions = [stub(it, as_method=False) for it in node_types()]
    methods = [stub(it, as_method=True) for it in node_types() if receiver(it)]
    names = f"__all__ = {[python_name(it.name) for it in node_types()]}\n\n"
    body = textwrap.indent("".join(["__slots__ = ()\n", *methods]), "    ")
    return {
        PACKAGE / "nodes.pyi": HEADER + names + "".join(functions),
        PACKAGE / "_methods.pyi": f"{HEADER}class CatalogueMethods:\n{body}",
    }


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text, encoding="utf-8", newline="\n")
