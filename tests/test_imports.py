"""Imports run one way: a part of the package uses only the parts in the layers below its own."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = {
    "lmteach": [
        "__main__",
        "course",
        "exercises",
        "explore",
        "plots derive",
        "randomization generalized",
        "linear",
        "design",
        "data",
        "errors text __version__",
    ],
    "lmteach.derive": [
        "least_squares",
        "models families randomized",
        "matrices",
        "reveal",
        "derivation",
        "layout checks",
        "step parse",
        "notation floats size",
    ],
}
ALLOWED = {
    ("lmteach.linear.fit", "lmteach.plots"),  # when fit.plot() is called
    ("lmteach.derive.derivation", "lmteach.derive.reveal"),  # when reveal() is called
    ("lmteach.derive.layout", "lmteach.derive.derivation"),  # for annotations alone
}
NUMERIC = ["data", "design", "linear", "generalized", "randomization"]
NOT_NUMERIC = {"matplotlib", "sympy", "IPython", "ipywidgets", "anywidget"}


def imports(package):
    """Each module of the package with each dotted name that it imports, even inside a function."""
    for file in sorted(ROOT.joinpath(*package.split(".")).rglob("*.py")):
        *folders, stem = file.relative_to(ROOT).with_suffix("").parts
        module = ".".join([*folders, stem])
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), ".".join(folders))
                yield from ((module, f"{source}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_down_the_layers(package):
    layers = ["__init__", *LAYERS[package]]
    depth = {part: k for k, layer in enumerate(layers) for part in layer.split()}
    upward = []
    for module, name in imports(package):
        user, used = (n.removeprefix(f"{package}.").partition(".")[0] for n in (module, name))
        assert user in depth, f"Give {user} a layer."
        if not name.startswith(f"{package}.") or (module, f"{package}.{used}") in ALLOWED:
            continue
        if used != user and depth.get(used, 0) <= depth[user]:
            upward.append(f"{module} imports {name}")
    assert upward == []


def test_fitting_loads_no_drawing_algebra_or_jupyter():
    packages = ", ".join(f"lmteach.{name}" for name in NUMERIC)
    code = f"import sys, {packages}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, encoding="utf-8")
    assert NOT_NUMERIC & set(loaded.split()) == set()


@pytest.mark.parametrize("before", ["pass", "gc.disable()", "gc.freeze()"])
def test_importing_leaves_the_garbage_collector_as_it_was(before):
    state = "(gc.isenabled(), gc.get_freeze_count() > 0)"
    code = f"import gc, lmteach; {before}; was = {state}; lmteach.load; assert {state} == was"
    subprocess.run([sys.executable, "-c", code], check=True)
