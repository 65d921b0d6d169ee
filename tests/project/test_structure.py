"""The folders import only downwards, and all that they define is discovered and tested."""

import ast
import re
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from xdsl.ir import Dialect
from xdsl.passes import ModulePass
from xdsl.universe import XDSL_UNIVERSE

from rnnc.plugins.own import own_dialects, own_passes

ROOT = Path(__file__).parents[2]
FILECHECK = ROOT / "tests" / "filecheck"
FROM_THE_BOTTOM = [
    ["support"],
    ["targets"],
    ["dialects"],
    ["interpreters"],
    ["rewrites"],
    ["lowering"],
    ["backend"],
    ["runtime"],
    ["frontends"],
    ["driver"],
    ["tools"],
]
HEIGHTS = {folder: height for height, line in enumerate(FROM_THE_BOTTOM) for folder in line}


def imported_folders(node):
    """Yields the line and the folder of each import of ours under `node`."""
    # xDSL's convention: an op's canonicalization trait imports its patterns when asked for them.
    if isinstance(node, ast.FunctionDef) and node.name == "get_canonicalization_patterns":
        return
    names = []
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        assert node.level == 0, f"line {node.lineno} has a relative import"
        names = [f"{node.module}.{alias.name}" for alias in node.names]
    for package, inner, *_ in (f"{name}.".split(".") for name in names):
        if package == "rnnc":
            yield node.lineno, inner if inner in HEIGHTS else "driver"
    for child in ast.iter_child_nodes(node):
        yield from imported_folders(child)


def upward_imports(folder, text):
    return [
        (line, other)
        for line, other in imported_folders(ast.parse(text))
        if other != folder and HEIGHTS[other] >= HEIGHTS[folder]
    ]


def test_folders_import_only_downwards():
    found = {
        str(path.relative_to(ROOT)): upward_imports(folder, path.read_text(encoding="utf-8"))
        for folder in HEIGHTS
        for path in (ROOT / folder).rglob("*.py")
    }
    assert {path: imports for path, imports in found.items() if imports} == {}


def test_upward_and_sideways_imports_are_noticed():
    text = "import rnnc\ndef f():\n  from rnnc import frontends\nfrom rnnc.support import errors"
    assert upward_imports("runtime", text) == [(1, "driver"), (3, "frontends")]


def top_level_values(*packages):
    found = (walk_packages(import_module(name).__path__, f"{name}.") for name in packages)
    modules = [import_module(info.name) for infos in found for info in infos]
    return [(module, value) for module in modules for value in vars(module).values()]


def test_every_dialect_is_discovered():
    dialects = [
        value for _, value in top_level_values("rnnc.dialects") if isinstance(value, Dialect)
    ]
    ours = {d.name: d for d in dialects if d.name not in XDSL_UNIVERSE.all_dialects}
    assert {name: load() for name, load in own_dialects().items()} == ours


def test_every_pass_is_discovered_once_and_has_a_summary():
    classes = [
        value
        for module, value in top_level_values("rnnc.rewrites", "rnnc.lowering", "rnnc.plugins")
        if isinstance(value, type) and value.__module__ == module.__name__
    ]
    passes = [cls for cls in classes if issubclass(cls, ModulePass) and hasattr(cls, "name")]
    assert {load() for load in own_passes().values()} == set(passes)
    assert all(load().name == name for name, load in own_passes().items())
    # A dataclass without a docstring is given its signature as one.
    assert [cls.name for cls in passes if cls.__doc__.startswith(f"{cls.__name__}(")] == []


def test_no_name_is_taken_by_xdsl():
    """Stock xdsl-opt would take the name to mean its own."""
    assert not own_passes().keys() & XDSL_UNIVERSE.all_passes.keys()
    assert not own_dialects().keys() & XDSL_UNIVERSE.all_dialects.keys()


def test_every_pass_has_a_filecheck_case_that_must_not_match():
    """Its file or folder has the pass's name, and the case is `@negative_...` or `// Negative`."""

    def has_one(name):
        stem = name.replace("-", "_")
        paths = [*FILECHECK.rglob(f"{stem}.mlir"), *FILECHECK.rglob(f"{stem}/*.mlir")]
        pattern = re.compile(rf"RUN:[^\n]*\b{name}\b.*(@negative_|// Negative)", re.DOTALL)
        return any(pattern.search(path.read_text("utf-8")) for path in paths)

    assert [name for name in own_passes() if not has_one(name)] == []


def test_every_numbered_rule_has_a_rejecting_test():
    """A rule in the docstring of a base class needs one, for any of its ops."""
    text = "\n".join(path.read_text("utf-8") for path in FILECHECK.rglob("*.mlir"))
    tested = re.findall(r"expected-error @below \{\{\((C\d+)\).*\n.*?\b([a-z]+\.\w+)", text)
    rules = [
        (base.__name__, label, op.name)
        for load in own_dialects().values()
        for op in load().operations
        for base in op.__mro__
        for label in re.findall(r"^\s*\((C\d+)\)", base.__doc__ or "", re.MULTILINE)
    ]
    held = {(base, label) for base, label, name in rules if (label, name) in tested}
    # This one lifts a rule of the base class, and so rejects nothing.
    assert {(base, label) for base, label, _ in rules} - held == {("ConvTransposeOp", "C3")}
