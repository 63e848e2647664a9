"""Copying the course to a working folder, and keeping it up to date without losing work."""

import json
from collections.abc import Callable, Sequence
from enum import Enum
from pathlib import Path

from nbformat import NotebookNode

from ..errors import LmteachError
from .chapters import COURSE, choose, companions
from .editions import student_edition
from .files import notebook_bytes, read_notebook, write
from .record import Record, digest

RECORD = Path(".lmteach", "start.json")
REPLACED = Path(".lmteach", "replaced")


class Outcome(Enum):
    """What became of a chapter, in the words that report it."""

    ADDED = "is added"
    CURRENT = "is up to date"
    UPDATED = "is updated to the new version"
    CHANGED = "has your changes, and is left alone"
    BEHIND = (
        "has your changes, and is left alone. There is a new version: "
        "to get it as well, rename yours and start again"
    )
    FOREIGN = (
        "is not a file that lmteach wrote, and is left alone. "
        "To get the chapter as well, rename yours and start again"
    )


def default_folder() -> Path:
    """The current folder if it is a working folder, and otherwise `course` inside it."""
    return Path.cwd() if RECORD.is_file() else Path.cwd() / "course"


def copy_course(folder: Path, source: Path = COURSE, answers: bool = False) -> dict[str, Outcome]:
    """Bring `folder` up to date with the chapters in `source`, and say what became of each."""
    if folder.resolve() == source.resolve():
        raise LmteachError(f"{folder} holds the course's source. Choose another folder to work in.")
    if folder.exists() and not folder.is_dir():
        raise LmteachError(f"{folder} is a file. Choose a folder to work in.")
    record = Record.read(folder / RECORD)
    record.answers |= answers
    outcomes = {}
    for path in choose([], source):
        chapter = read_notebook(path)
        edition = chapter if record.answers else student_edition(chapter)
        new = notebook_bytes(edition), fingerprint(edition)
        outcomes[path.name] = _copy(*new, folder / path.name, record, _notebook_fingerprint)
        for name, content in companions(edition, source).items():
            if name not in outcomes:
                outcomes[name] = _copy(content, digest(content), folder / name, record, _digest_of)
    record.save()
    return outcomes


def open_lab(folder: Path, options: Sequence[str] = ()) -> None:
    """Serve JupyterLab on `folder`, with its usual token, until the user stops it."""
    from jupyterlab.labapp import LabApp

    # Where the only user is root, as in a container, there is no other way to run.
    LabApp.launch_instance([f"--ServerApp.root_dir={folder.resolve()}", "--allow-root", *options])


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of what a person can write in a notebook. Running and saving do not alter it."""
    cells = [
        (
            cell.cell_type,
            cell.source,
            cell.get("attachments") or None,
            cell.metadata.get("tags") or None,
            cell.metadata.get("slideshow", {}).get("slide_type") or None,
            cell.metadata.get("lmteach"),
        )
        for cell in notebook.cells
        if cell.source  # running the last cell adds an empty one
    ]
    return digest(json.dumps(cells, sort_keys=True).encode())


def _copy(
    content: bytes, new: str, target: Path, record: Record, identify: Callable[[Path], str]
) -> Outcome:
    """Write `content`, whose digest is `new`, unless the file there holds someone's work."""
    name, outcome = target.name, Outcome.ADDED
    if target.exists() or target.is_symlink():
        try:
            old = identify(target)
        except (LmteachError, OSError, AttributeError):
            old = None
        if old == new:
            record.add(name, new)
            return Outcome.CURRENT
        if name not in record.written:
            return Outcome.FOREIGN
        if not record.knows(name, old):
            return Outcome.CHANGED if record.knows(name, new) else Outcome.BEHIND
        _set_aside(target)
        outcome = Outcome.UPDATED
    record.add(name, new)
    record.save()
    write(target, content)
    return outcome


def _notebook_fingerprint(path: Path) -> str:
    return fingerprint(read_notebook(path))


def _digest_of(path: Path) -> str:
    return digest(path.read_bytes())


def _set_aside(path: Path) -> None:
    """Keep a file that is about to be replaced, for the sake of a notebook's outputs."""
    content = path.read_bytes()
    write(path.parent / REPLACED / f"{path.stem}-{digest(content)[:8]}{path.suffix}", content)
