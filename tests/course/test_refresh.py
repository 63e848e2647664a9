import nbformat
import pytest

from lmteach import LmteachError
from lmteach.course.chapters import choose
from lmteach.course.cli import main
from lmteach.course.refresh import refresh
from tests.course.samples import code, notebook, save


def test_a_second_run_changes_nothing_although_there_are_widgets(tmp_path):
    cell = code("import ipywidgets\nprint(6 * 7)\nipywidgets.IntSlider()", "stale", scrolled=True)
    path = save(tmp_path / "01-slider.ipynb", notebook(cell))
    assert refresh(path)
    (stored,) = nbformat.read(path, 4).cells
    assert stored.outputs[0].text == "42\n"
    assert stored.outputs[1].data == {"text/plain": "IntSlider(value=0)"}
    assert list(stored.metadata) == ["slideshow"]
    assert not refresh(path)


def test_a_chapter_that_fails_is_unchanged(tmp_path, capsys):
    path = save(tmp_path / "01-slip.ipynb", notebook(code("1 / 0")))
    before = path.read_bytes()
    assert main(["refresh", str(path)]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_chapter_that_is_saved_while_it_runs_is_kept(tmp_path):
    saving = code("import pathlib\npathlib.Path('01-open.ipynb').write_bytes(b'newer')")
    path = save(tmp_path / "01-open.ipynb", notebook(saving))
    with pytest.raises(LmteachError, match="saved while it ran"):
        refresh(path)
    assert path.read_bytes() == b"newer"


@pytest.mark.parametrize("name", ["2", "02", "SEC", "02-second", "02-second.ipynb"])
def test_a_chapter_is_named_by_number_or_by_name(source, name):
    assert choose([name], source) == [source / "02-second.ipynb"]


@pytest.mark.parametrize(("name", "problem"), [("7", "No chapter"), ("s", "Several chapters")])
def test_an_unclear_name_is_refused_with_the_choices(source, name, problem):
    with pytest.raises(LmteachError, match=rf"(?s){problem}.*01-first.*02-second"):
        choose([name], source)
