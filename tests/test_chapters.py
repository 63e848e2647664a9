"""Every notebook keeps to the rules of docs/contributing.md that can be counted."""

import ast
import re
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

import lmteach as lt
from lmteach.exercises import check
from lmteach.exercises.lookup import exercises_of

FOLDER = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = sorted(path.stem for path in FOLDER.glob("*.ipynb"))
CHAPTERS = [name for name in NOTEBOOKS if name[:2] not in ("00", "19")]
every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)
every_chapter = pytest.mark.parametrize("name", CHAPTERS)

EXERCISE = re.compile(r"^### Exercise (\d+\.\d+)\b", re.MULTILINE)
ROLES = ("answer", "check", "hint", "solution")


@cache
def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)


def cells(name, kind):
    return [cell for cell in read(name).cells if cell.cell_type == kind]


def role(cell):
    return next((tag for tag in cell.metadata.get("tags", []) if tag in ROLES), None)


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def words(markdown):
    """How many words there are, leaving out mathematics, code, HTML tags and links' addresses."""
    prose = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$|```.*?```|`.*?`|</?\w+>|\]\(.*?\)", " ", markdown)
    return sum(any(map(str.isalnum, word)) for word in prose.split())


def exercises(name):
    """Each exercise's cells, from its heading to the next, by its number."""
    found, current = {}, []
    for cell in read(name).cells:
        if cell.cell_type == "markdown" and (heading := EXERCISE.search(cell.source)):
            current = found[heading[1]] = []
        current.append(cell)
    return found


def pictures(name):
    outputs = [output for cell in cells(name, "code") for output in cell.outputs]
    return [output for output in outputs if "image/png" in output.get("data", {})]


def names(source, context):
    """The names that code loads (`ast.Load`), or that it defines (`ast.Store`)."""
    nodes = list(ast.walk(ast.parse(source)))
    found = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
    functions = {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    return found | functions if context is ast.Store else found


@every_chapter
def test_has_2000_to_3500_words_outside_the_hints_and_solutions(name):
    prose = [cell.source for cell in cells(name, "markdown") if role(cell) is None]
    assert 2000 <= sum(map(words, prose)) <= 3500


@every_chapter
def test_has_five_pictures_three_quick_checks_a_summary_and_five_exercises(name):
    prose = "\n".join(cell.source for cell in cells(name, "markdown") if role(cell) is None)
    assert len(pictures(name)) >= 5
    assert prose.count("<details>") >= 3
    assert re.search("^## Summary", prose, re.MULTILINE)
    assert len(exercises(name)) >= 5


@every_notebook
def test_pictures_have_alt_text(name):
    for picture in pictures(name):
        alt = picture.metadata.get("image/png", {}).get("alt") or picture.metadata.get("alt", "")
        assert words(alt) >= 5, picture.data.get("text/plain")


@every_notebook
def test_exercises_are_numbered_in_order_and_complete(name):
    for k, (number, own) in enumerate(exercises(name).items(), 1):
        assert number == f"{int(name[:2])}.{k}"
        roles = " ".join(filter(None, map(role, own)))
        assert re.fullmatch(r"(answer (check )*hint solution ?)+", roles), number
        if any(role(cell) == "answer" and cell.cell_type == "code" for cell in own):
            assert "check" in roles, number


@every_notebook
def test_hints_and_solutions_are_folded(name):
    for cell in cells(name, "markdown"):
        assert cell.source.count("<details>") == cell.source.count("</details>"), cell.source
        if role(cell) in ("hint", "solution"):
            assert re.fullmatch(r"(?s)<details>\s*<summary>.*</details>\s*", cell.source)


@every_notebook
def test_every_check_is_used_and_passed_the_stored_solution(name):
    """nbval sees to it that the stored verdicts are the ones given today."""
    used = []
    for cell in cells(name, "code"):
        if role(cell) == "check":
            used += re.findall(r'check\("([\w.]+)"', cell.source)
            verdicts = [output.data["text/plain"] for output in cell.outputs]
            assert verdicts and all(text.startswith("✓") for text in verdicts), cell.source
    assert sorted(used) == sorted(exercises_of(int(name[:2])))


@every_notebook
def test_blank_answers_cannot_stop_run_all(name):
    namespace = {"check": check, "lt": lt, "np": np, "pd": pd}
    given, answered = set(), set()
    for cell in cells(name, "code"):
        if role(cell) == "answer":
            exec(cell.metadata.lmteach.blank, namespace)
            defined = names(cell.source, ast.Store)
            answered |= (defined - given) | names(cell.metadata.lmteach.blank, ast.Store)
        elif role(cell) == "check":
            assert eval(cell.source, namespace).status == "blank", cell.source
        else:
            defined = names(cell.source, ast.Store)
            given, answered = given | defined, answered - defined
            assert not names(cell.source, ast.Load) & answered, cell.source


@every_notebook
def test_cells_are_marked_for_slides_and_fit_on_one(name):
    assert slide_type(read(name).cells[0]) == "slide"
    for cell in read(name).cells:
        assert slide_type(cell) in ("slide", "subslide", "fragment", "-", "skip"), cell.source
        if cell.cell_type == "code":
            folded = cell.metadata.get("jupyter", {}).get("source_hidden")
            assert len(cell.source.splitlines()) <= (35 if folded else 15), cell.source
        elif slide_type(cell) != "skip":
            assert words(cell.source) <= 110, cell.source


@every_notebook
def test_links_lead_to_notebooks(name):
    prose = "\n".join(cell.source for cell in cells(name, "markdown"))
    assert set(re.findall(r"\]\(([\w-]+)\.ipynb", prose)) <= set(NOTEBOOKS)


@every_notebook
def test_was_run_from_the_top_without_errors_warnings_or_widget_state(name):
    assert "widgets" not in read(name).metadata
    for count, cell in enumerate(cells(name, "code"), 1):
        assert cell.execution_count == count, cell.source
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", cell.source


@every_notebook
def test_shows_no_rounding_error_which_would_differ_between_machines(name):
    for cell in cells(name, "code"):
        for output in cell.outputs:
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            assert not re.search(r"(?<![\w.)])-0\.0*(?![\d.])|\d\.\d{11}", text), cell.source
