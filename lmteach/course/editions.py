"""The editions that are made from a chapter's one source.

A cell tagged `answer` holds an exercise's answer, and its metadata holds the blank that
a student sees instead. The answer moves into the fold of the `solution` cell that follows.
"""

from copy import deepcopy

from nbformat import NotebookNode

BLANKS = {"code": "# Your answer here.", "markdown": "*Your answer here.*", "raw": ""}
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
WIDGET = "application/vnd.jupyter.widget-view+json"
VOLATILE = ("collapsed", "execution", "ExecuteTime", "scrolled", "trusted", "vscode")


def tagged(cell: NotebookNode, *tags: str) -> bool:
    """Whether the cell has any of these tags."""
    return any(tag in cell.metadata.get("tags", []) for tag in tags)


def strip_volatile(notebook: NotebookNode) -> None:
    """Remove times, versions, and the widgets that died with their kernel."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    for cell in notebook.cells:
        for key in VOLATILE:
            cell.metadata.pop(key, None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)


def reading_edition(source: NotebookNode, solutions: bool = True) -> NotebookNode:
    """The chapter with its outputs, but with blanks for answers, and checks not yet run."""
    notebook = deepcopy(source)
    strip_volatile(notebook)
    answers: list[str] = []
    for cell in notebook.cells:
        if tagged(cell, "answer", "check"):
            _clear(cell)
        if tagged(cell, "answer"):
            answers += _blank(cell)
        elif tagged(cell, "solution"):
            cell.source = _inside_fold(cell.source, answers)
            answers = []
        elif cell.cell_type == "markdown" and cell.source.startswith("#"):
            answers = []  # a heading starts another exercise
    notebook.cells = [cell for cell in notebook.cells if solutions or not tagged(cell, "solution")]
    return notebook


def student_edition(source: NotebookNode, solutions: bool = True) -> NotebookNode:
    """The chapter with blanks for answers and no outputs, so that a prediction comes first."""
    notebook = reading_edition(source, solutions)
    for cell in notebook.cells:
        _clear(cell)
    return notebook


def _clear(cell: NotebookNode) -> None:
    if cell.cell_type == "code":
        cell.update(outputs=[], execution_count=None)


def _blank(cell: NotebookNode) -> list[str]:
    """Blank an answer cell, and return the answer it held, if any, as Markdown."""
    answer = cell.source.strip()
    cell.source = "".join(cell.metadata.get("lmteach", {}).get("blank", BLANKS[cell.cell_type]))
    if answer in ("", cell.source.strip()):
        return []
    return [f"```python\n{answer}\n```" if cell.cell_type == "code" else answer]


def _inside_fold(solution: str, answers: list[str]) -> str:
    if not answers:
        return solution
    before, end, after = solution.rpartition("</details>")
    if not end:
        return "\n\n".join([solution, *answers])
    return "\n\n".join([before.rstrip(), *answers, end + after])
