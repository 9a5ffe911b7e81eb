"""The import rules of docs/architecture.md, and what the base install and `--help` may load."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import kspeech

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "kspeech": set(),
    "configs": set(),
    "audio": set(),
    "agents": {"audio"},
    "builder": {"audio", "agents"},
    "evals": {"audio"},
}
ON_TOP = {"api", "cli"}
ENTRY_POINTS = {ROOT / "kspeech/__init__.py", ROOT / "kspeech/__main__.py"}


def modules_named_in(path):
    """By import statements anywhere in the file, and by the `module:attribute` strings of look-up tables."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and re.fullmatch(r"kspeech\.[\w.]+:\w+", str(node.value)):
            yield node.value.partition(":")[0]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_each_folder_imports_only_what_lies_below_it(folder):
    on_top = ON_TOP | set(dir(kspeech)) - {"__version__"}
    forbidden = (set(MAY_IMPORT) | on_top) - MAY_IMPORT[folder] - {folder, "configs"}
    files = set((ROOT / folder).rglob("*.py")) - ENTRY_POINTS
    breaches = [
        f"{path.relative_to(ROOT)} imports {module}"
        for path in files
        if path.parent not in (ROOT / "kspeech" / name for name in ON_TOP)
        for module in modules_named_in(path)
        if module.startswith("kspeech.") and module.split(".")[1] in forbidden
    ]
    assert breaches == []


def packages_loaded_by(code):
    listing = "import sys; print(*{name.partition('.')[0] for name in sys.modules})"
    done = subprocess.run([sys.executable, "-c", f"{code}\n{listing}"], capture_output=True, text=True, check=True)
    return set(done.stdout.split())


def test_the_command_line_starts_without_any_heavy_package():
    assert not packages_loaded_by("import kspeech.cli") & {"numpy", "pydantic", "yaml", "urllib3"}


def test_every_public_function_imports_without_the_extras():
    loaded = packages_loaded_by("import kspeech\nfor name in dir(kspeech): getattr(kspeech, name)")
    assert not loaded & {"torch", "transformers", "openvino", "onnxruntime", "librosa", "ray"}


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(("kspeech", *parts[parts[0] == "kspeech" :])).removesuffix(".__init__")


def test_no_modules_or_folders_import_each_other():
    """In every folder, counting imports inside functions and for types, and a subfolder as one."""
    files = {module_name(path): path for folder in MAY_IMPORT for path in (ROOT / folder).rglob("*.py")}
    needs = defaultdict(set)
    for name, path in files.items():
        for named in modules_named_in(path) if path not in ENTRY_POINTS else ():
            target = next((one for one in (named, named.rpartition(".")[0]) if one in files), name)
            ours, theirs = [*name.split("."), "__init__"], [*target.split("."), "__init__"]
            depth = next((at + 1 for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0)
            if depth:
                needs[".".join(ours[:depth])].add(".".join(theirs[:depth]))
    TopologicalSorter(needs).prepare()
