"""Running a notebook again, and storing only what would be the same on the next run."""

import re
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from ..errors import LmteachError
from .editions import KERNEL, strip_volatile
from .files import notebook_bytes, read_notebook, write

SECONDS_PER_CELL = 600


def refresh(path: Path) -> bool:
    """Run the notebook at `path` and store its outputs there. True if the file changed."""
    before = path.read_bytes()
    notebook = read_notebook(path)
    run(notebook, path)
    strip_volatile(notebook)
    if path.read_bytes() != before:
        raise LmteachError(f"{path.name} was saved while it ran, and is kept. Refresh it again.")
    after = notebook_bytes(notebook)
    if after != before:
        write(path, after)
    return after != before


def run(notebook: NotebookNode, path: Path) -> None:
    """Run `notebook`, in a new kernel, in the folder of its file at `path`."""
    client = NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        timeout=SECONDS_PER_CELL,
        coalesce_streams=True,
        store_widget_state=False,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        uncoloured = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        raise LmteachError(f"{path.name} did not run, and is unchanged.\n{uncoloured}") from error
