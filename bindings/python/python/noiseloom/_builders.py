"""Makes a function, and a method of `Node`, from the catalogue's description of a type of node."""

import keyword
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from ._methods import CatalogueMethods
from ._node import Node, build
from .catalogue import Key, NodeType, node_types


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def receiver(node_type: NodeType) -> Key | None:
    """The input that a method takes as `self`, if the type has a method."""
    inputs = [key for key in node_type.keys if key.kind == "input" and key.is_required]
    preferred = [key for key in inputs if key.name in ("source", "value")]
    return next(iter(preferred + inputs), None)


def parameters(node_type: NodeType, *, as_method: bool) -> list[tuple[Key, Parameter]]:
    """Required keys come first. Optional settings need their names, unless there is only one."""
    own = receiver(node_type) if as_method else None
    settings = [key for key in node_type.keys if key.kind not in ("input", "inputs")]

    def parameter(key: Key) -> Parameter:
        is_positional = key.is_required or key not in settings or len(settings) == 1
        return Parameter(
            "self" if key == own else python_name(key.name),
            Parameter.POSITIONAL_OR_KEYWORD if is_positional else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if key.is_required else key.default,
        )

    pairs = [(key, parameter(key)) for key in node_type.keys]
    return sorted(pairs, key=lambda it: (it[0] != own, not it[0].is_required, it[1].kind))


def docstring(node_type: NodeType, *, as_method: bool) -> str:
    def line(key: Key) -> str:
        needs = f" It needs {key.condition}." if key.condition else ""
        return f"- {python_name(key.name)}: {key.takes}. {key.help}{needs}"

    own = receiver(node_type)
    if as_method and own:
        return f"{node_type.help}\n\nIt is `noiseloom.{node_type.name}` with this as `{own.name}`."
    keys = [inner for key in node_type.keys for inner in (key, *key.keys)]
    return "\n".join([node_type.help, "", *map(line, keys)]).strip()


def _builder(node_type: NodeType, *, as_method: bool) -> Callable[..., Node]:
    pairs = parameters(node_type, as_method=as_method)
    signature = Signature([parameter for _, parameter in pairs])
    key_names = {parameter.name: key.name for key, parameter in pairs}

    def builder(*arguments: object, **named: object) -> Node:
        try:
            given = signature.bind(*arguments, **named).arguments
        except TypeError as error:
            raise TypeError(f"{node_type.name}(): {error}") from None
        return build(node_type.name, **{key_names[name]: it for name, it in given.items()})

    builder.__name__ = builder.__qualname__ = python_name(node_type.name)
    builder.__module__ = "noiseloom.nodes"
    builder.__doc__ = docstring(node_type, as_method=as_method)
    vars(builder)["__signature__"] = signature
    return builder


def define_all(namespace: dict[str, Any]) -> list[str]:
    """Gives `Node` its methods, puts the functions in `namespace`, and returns their names."""
    for node_type in node_types():
        name = python_name(node_type.name)
        namespace[name] = _builder(node_type, as_method=False)
        if receiver(node_type):
            setattr(CatalogueMethods, name, _builder(node_type, as_method=True))
    return [python_name(node_type.name) for node_type in node_types()]
