import itertools
import json
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from lmteach import LmteachError
from lmteach.course.cli import main
from lmteach.course.start import RECORD, REPLACED, Outcome, copy_course
from tests.course.samples import chapter, edit, save, snapshot
from tests.course.serving import serving

FIRST, SECOND = "01-first.ipynb", "02-second.ipynb"


def upgrade(source, version="revised"):
    save(source / FIRST, chapter(f"First, {version}"))
    save(source / "03-third.ipynb", chapter("Third"))


def text(path):
    return path.read_text(encoding="utf-8")


def run_and_save(notebook):
    """What JupyterLab does to a notebook that is run with Shift+Enter."""
    notebook.metadata["language_info"] = {"name": "python", "version": "3.13.1"}
    notebook.cells[2].update(execution_count=7, outputs=[new_output("stream", text="my output")])
    notebook.cells[2].metadata.update(scrolled=True, editable=True, tags=[])
    notebook.cells.append(new_code_cell(""))


def test_a_new_folder_gets_the_students_edition(source, folder):
    assert copy_course(folder, source) == {FIRST: Outcome.ADDED, SECOND: Outcome.ADDED}
    copy = nbformat.read(folder / FIRST, 4)
    nbformat.validate(copy)
    assert copy.cells[5].source == "beta = ..."


def test_starting_again_changes_nothing(source, folder):
    copy_course(folder, source)
    edit(folder / FIRST, run_and_save)
    before = snapshot(folder)
    assert set(copy_course(folder, source).values()) == {Outcome.CURRENT}
    assert snapshot(folder) == before


def test_an_upgrade_replaces_a_chapter_that_was_only_run_and_keeps_the_old_one(source, folder):
    copy_course(folder, source)
    edit(folder / FIRST, run_and_save)
    upgrade(source)
    outcomes = copy_course(folder, source)
    assert list(outcomes.values()) == [Outcome.UPDATED, Outcome.CURRENT, Outcome.ADDED]
    assert "revised" in text(folder / FIRST)
    (kept,) = (folder / REPLACED).iterdir()
    assert "my output" in text(kept)


@pytest.mark.parametrize(
    "change",
    [
        lambda notebook: notebook.cells[5].update(source="beta = 4"),
        lambda notebook: notebook.cells.append(new_code_cell("# a note")),
        lambda notebook: notebook.cells.pop(),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.cells[0].metadata.slideshow.update(slide_type="skip"),
    ],
)
def test_a_changed_chapter_outlasts_every_upgrade(source, folder, change):
    copy_course(folder, source)
    edit(folder / FIRST, change)
    mine = text(folder / FIRST)
    assert copy_course(folder, source)[FIRST] is Outcome.CHANGED
    for version in ("revised", "revised", "revised again"):
        upgrade(source, version)
        assert copy_course(folder, source)[FIRST] is Outcome.BEHIND
    assert text(folder / FIRST) == mine


def test_a_deleted_chapter_comes_back(source, folder):
    copy_course(folder, source)
    (folder / FIRST).unlink()
    assert copy_course(folder, source)[FIRST] is Outcome.ADDED
    assert "# First" in text(folder / FIRST)


@pytest.mark.parametrize("mine", [b"", b"notes", b"\xff\xfe", b"[]", b"{}", b'{"nbformat": 4}'])
def test_a_file_of_the_students_own_is_left_alone(source, folder, mine):
    folder.mkdir()
    (folder / FIRST).write_bytes(mine)
    for _ in range(2):
        assert copy_course(folder, source)[FIRST] is Outcome.FOREIGN
    assert (folder / FIRST).read_bytes() == mine


def test_a_copy_interrupted_at_any_write_is_finished_by_the_next(source, tmp_path, monkeypatch):
    replace = Path.replace
    for stop in range(6):
        folder = tmp_path / str(stop)
        save(source / FIRST, chapter("First"))
        (source / "03-third.ipynb").unlink(missing_ok=True)
        copy_course(folder, source)
        upgrade(source)
        writes = itertools.count()

        def interrupted(path, target, stop=stop, writes=writes):
            if next(writes) == stop:
                raise KeyboardInterrupt
            return replace(path, target)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "replace", interrupted)
            copy_course(folder, source)
        assert "# First" in nbformat.read(folder / FIRST, 4).cells[0].source
        upgrade(source, "revised again")
        assert copy_course(folder, source)[FIRST] is Outcome.UPDATED
        assert (folder / "03-third.ipynb").exists() and not list(folder.rglob("*.partial"))


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1, "written": 3}'])
def test_a_damaged_record_costs_no_work(source, folder, damage):
    copy_course(folder, source)
    edit(folder / FIRST, lambda notebook: notebook.cells.pop())
    mine = text(folder / FIRST)
    (folder / RECORD).write_text(damage, encoding="utf-8")
    assert copy_course(folder, source)[SECOND] is Outcome.CURRENT
    assert text(folder / FIRST) == mine


def test_a_record_in_a_newer_format_is_refused(source, folder):
    copy_course(folder, source)
    (folder / RECORD).write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(LmteachError, match="newer lmteach"):
        copy_course(folder, source)


def test_a_lecturers_folder_keeps_its_answers_through_an_upgrade(source, folder):
    copy_course(folder, source, answers=True)
    upgrade(source)
    assert copy_course(folder, source)[FIRST] is Outcome.UPDATED
    assert nbformat.read(folder / FIRST, 4).cells[5].source == "beta = 3.932"


def test_the_source_is_no_working_folder(source):
    with pytest.raises(LmteachError, match="source"):
        copy_course(source, source)


def test_the_command_says_what_it_left_alone(source, tmp_path, monkeypatch, capsys):
    command = ["start", "--copy-only", "--from", str(source)]
    monkeypatch.chdir(tmp_path)
    assert main(command) == 0
    edit(tmp_path / "course" / SECOND, lambda notebook: notebook.cells.pop())
    monkeypatch.chdir("course")
    assert main(command) == 0
    assert f"{SECOND} has your changes, and is left alone" in capsys.readouterr().out
    assert not Path("course").exists()


def test_jupyterlab_opens_on_the_folder_and_asks_for_its_token(source, folder):
    with serving("start", folder, "--from", source) as address:
        contents = address.replace("/lab?", "/api/contents?")
        with urllib.request.urlopen(contents) as reply:
            assert sorted(item["name"] for item in json.load(reply)["content"]) == [FIRST, SECOND]
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(contents.partition("?")[0])


def test_files_that_a_chapter_uses_come_with_it_and_no_others(tmp_path):
    source, folder = tmp_path / "mine", tmp_path / "theirs"
    lesson = chapter("First")
    lesson.cells.append(new_code_cell('from my_checks import a\nlt.read_data("river flow.csv")'))
    save(source / FIRST, lesson)
    for name in ("my_checks.py", "river flow.csv", "exam.csv"):
        (source / name).write_bytes(b"old")
    assert set(copy_course(folder, source)) == {FIRST, "my_checks.py", "river flow.csv"}
    (folder / "river flow.csv").write_bytes(b"cleaned")
    for name in ("my_checks.py", "river flow.csv"):
        (source / name).write_bytes(b"new")
    copy_course(folder, source)
    assert [text(folder / "my_checks.py"), text(folder / "river flow.csv")] == ["new", "cleaned"]
    assert not (folder / "exam.csv").exists()
