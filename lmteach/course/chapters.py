"""Finding the chapters, in the package or in a lecturer's own copy."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from ..errors import LmteachError

# A wheel carries the notebooks inside the package; a checkout has them at its root.
PACKAGED = Path(__file__).resolve().with_name("notebooks")
COURSE = PACKAGED if PACKAGED.is_dir() else PACKAGED.parents[2] / "notebooks"


def chapters(folder: Path) -> list[Path]:
    """The notebooks in `folder` that are named like `06-hat-matrix.ipynb`, in order."""
    return sorted(folder.glob("[0-9][0-9]*-*.ipynb"))


def choose(names: Sequence[str], folder: Path) -> list[Path]:
    """The chapters that `names` stand for, or with no names every chapter in `folder`."""
    found = [_find(name, folder) for name in names] or chapters(folder)
    if not found:
        raise LmteachError(
            f"{folder} holds no chapters. A chapter's file is named like 06-hat-matrix.ipynb."
        )
    return list(dict.fromkeys(found))


def companions(notebook: NotebookNode, folder: Path) -> dict[str, bytes]:
    """The files in `folder` that the notebook names or imports. No other file is handed out."""
    text = "\n".join(cell.source for cell in notebook.cells)
    named = set(re.findall(r"""(?=["'(](?:\./)?([^"'()\n]+)["')])""", text))
    named |= {f"{module}.py" for module in re.findall(r"^(?:from|import) (\w+)", text, re.M)}
    files = (path for path in sorted(folder.iterdir()) if path.suffix != ".ipynb")
    return {path.name: path.read_bytes() for path in files if path.name in named and path.is_file()}


def _find(name: str, folder: Path) -> Path:
    """The chapter with this path, this number, or these letters in its file's name."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name).resolve()
    known = chapters(folder)
    if name.isdecimal():
        found = [path for path in known if path.name.startswith(f"{int(name):02}-")]
    else:
        found = [path for path in known if name in (path.stem, path.name)]
        found = found or [path for path in known if name.lower() in path.stem.lower()]
    if len(found) == 1:
        return found[0]
    problem = "Several chapters match" if found else "No chapter matches"
    choices = "".join(f"\n  {path.stem}" for path in found or known)
    raise LmteachError(
        f"{problem} {name!r} in {folder}. Give a notebook's path, or a chapter's number or name."
        + choices
    )
