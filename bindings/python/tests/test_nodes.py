import inspect
import runpy
from pathlib import Path

import noiseloom as nl
import numpy as np
import pytest
from support import ROOT, load


def of_expression(text):
    nodes = f'a = {{ type = "noise" }}\nvalue = {{ type = "expr", value = "{text}" }}'
    return nl.Stack.from_toml(f'version = 1\noutput = "value"\n[nodes]\n{nodes}')


@pytest.mark.parametrize(
    ("compose", "text"),
    [
        (lambda a: (a + 1) * (2 + a), "(a + 1) * (2 + a)"),
        (lambda a: (a - 1) / (2 - a), "(a - 1) / (2 - a)"),
        (lambda a: 3 / -a + 2 * abs(a), "3 / -a + 2 * abs(a)"),
        (lambda a: a % 2 - 3 % a, "a % 2 - 3 % a"),
        (lambda a: a**2 - 3**a, "power(a, 2) - power(3, a)"),
        (lambda a: (a < 1) + (a <= 2) + (a > 3) + (a >= 4), "(a<1) + (a<=2) + (a>3) + (a>=4)"),
        (lambda a: (a == nl.x()) * 2 + (a != 1), "(a == x) * 2 + (a != 1)"),
        (lambda a: np.float32(2) * a + np.int64(3), "2 * a + 3"),
        (lambda a: a.smoothstep(0, 1), "smoothstep(0, 1, a)"),
        (lambda a: nl.lerp(from_=a, to=nl.x(), t=0.5), "lerp(a, x, 0.5)"),
        (lambda a: a.select(1, 2).clamp(0, high=5), "clamp(select(a, 1, 2), 0, 5)"),
    ],
)
def test_operators_and_methods_make_the_graph_of_an_expression(compose, text):
    assert compose(nl.noise()).compile().fingerprint == of_expression(text).fingerprint


def test_a_composed_stack_is_that_of_its_file():
    hills = nl.noise(frequency=0.003, fractal="fbm", octaves=5).on_xz()
    assert nl.Stack({"density": hills * 70 - nl.y()}).fingerprint == (
        load("strata", "density").fingerprint
    )


def test_lists_tables_and_arrays_are_values():
    layers = [{"source": nl.x(), "amplitude": 2}, {"source": 3, "blend": "multiply"}]
    assert nl.layers(layers).compile().sample(5, 0) == 30
    assert nl.x().curve(np.array([[0, 1], [2, 7]])).compile().sample(2, 0) == 7
    assert nl.x().switch((4, nl.y())).compile().sample(1, 6) == 6
    assert nl.x().translate((2, 0, 0)).compile().sample(1, 0) == 3


def test_a_loaded_output_composes_further_with_its_parameters():
    stack = load("climate").with_param("sea_level", 8)
    doubled = (stack.node() * 2).compile().with_seed(stack.seed)
    assert doubled.sample(3, 4) == 2 * stack.sample(3, 4)


def test_every_type_has_a_function_with_all_its_keys():
    assert len(nl.catalogue.node_types()) > 60
    for node_type in nl.catalogue.node_types():
        function = getattr(nl, node_type.name)
        names = {name.rstrip("_") for name in inspect.signature(function).parameters}
        assert names == {key.name for key in node_type.keys}
        assert function.__doc__.startswith(node_type.help)


def test_the_stubs_are_those_of_the_catalogue():
    script = runpy.run_path(ROOT / "bindings/python/scripts/write_stubs.py")
    for path, text in script["stubs"]().items():
        installed = Path(nl.__file__).with_name(path.name)
        assert installed.read_text("utf-8") == text, "run bindings/python/scripts/write_stubs.py"
    assert Path(nl.__file__).with_name("py.typed").exists()


def test_sets_hold_nodes_by_identity():
    a, b = nl.x(), nl.x()
    assert len({a, b, a}) == 2


def test_importing_everything_keeps_the_builtins():
    names = {}
    exec("from noiseloom import *", names)
    assert {"noise", "Stack"} <= names.keys()
    assert not {"min", "max", "abs"} & names.keys()


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: nl.noise(basis="perln"), nl.GraphError, "`basis` must be one of"),
        (lambda: nl.noise(octaves=3), nl.GraphError, "needs a `fractal`"),
        (lambda: nl.noise(seed=2**200), nl.GraphError, "`seed` must be"),
        (lambda: nl.noise(frequncy=1), TypeError, "noise.*frequncy"),
        (lambda: nl.noise(frequency=object()), TypeError, "takes a object"),
        (lambda: nl.x() + "1", nl.GraphError, "a node or a number"),
        (lambda: nl.x() * float("nan"), nl.GraphError, "multiply"),
        (lambda: min(nl.x(), 1), TypeError, "not true or false"),
        (lambda: nl.catalogue.build("nose"), nl.GraphError, "unknown type"),
        (lambda: nl.Stack({}), nl.GraphError, "at least one output"),
        (lambda: nl.Stack({"a": 1}, ranges={"b": (0, 1)}), nl.GraphError, "ranges has"),
        (lambda: nl.noise().rotate(degrees=7).tile((9, 9, 9)).compile(), nl.CompileError, "tile"),
    ],
)
def test_mistakes(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()
