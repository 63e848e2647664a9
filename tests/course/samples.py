"""Small chapters that keep the course's conventions."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lmteach.course.editions import KERNEL

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlE"
    "QVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def prose(source, slide="skip", **metadata):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": slide}, **metadata})


def code(source, shows=None, slide="skip", **metadata):
    outputs = [new_output("display_data", {"text/plain": shows})] if shows else []
    metadata = {"slideshow": {"slide_type": slide}, **metadata}
    return new_code_cell(source, outputs=outputs, execution_count=1, metadata=metadata)


def fold(summary, text):
    return f"<details>\n<summary>{summary}</summary>\n\n{text}\n\n</details>"


def notebook(*cells):
    return new_notebook(cells=list(cells), metadata={"kernelspec": KERNEL})


def chapter(title):
    picture = code("picture = 'drawn'")
    alt = {"image/png": {"alt": 'A "green" dot <b>'}}
    picture.outputs = [new_output("display_data", {"image/png": PIXEL}, metadata=alt)]
    return notebook(
        prose(f"# {title}\n\nSee [the second](02-second.ipynb#Its-estimate).", "slide"),
        prose("## Its estimate\n\nIt solves $X'X\\hat\\beta = X'y$.", "slide"),
        code("6 * 7", shows="42"),
        picture,
        prose("### Exercise 1.1\n\nFind the slope."),
        code("beta = 3.932", shows="3.932", tags=["answer"], lmteach={"blank": "beta = ..."}),
        code("beta", shows="Right: 3.932", tags=["check"]),
        prose(fold("Hint", "Divide."), tags=["hint"]),
        prose(fold("Worked solution", "It is a ratio."), tags=["solution"]),
    )


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(content, path)
    return path


def edit(path, change):
    """Open a notebook, change it and save it."""
    content = nbformat.read(path, 4)
    change(content)
    nbformat.write(content, path)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
