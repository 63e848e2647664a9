"""Reading and writing files so that an interruption never leaves half of one."""

import os
import uuid
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..errors import LmteachError


def write(path: Path, content: bytes) -> None:
    """Give `path` its new content all at once, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_notebook(path: Path) -> NotebookNode:
    """The notebook stored at `path`."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError) as error:
        raise LmteachError(
            f"{path} is not a notebook that Jupyter can read. Restore it from a copy."
        ) from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """The notebook as Jupyter stores it, with the same line endings on every system."""
    return f"{nbformat.writes(notebook)}\n".encode()
