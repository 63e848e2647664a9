import base64
import unicodedata

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from lmteach.course.cli import main
from tests.browser.lab import chromium, open_page
from tests.course.samples import PIXEL, code, edit, notebook, prose, save, snapshot
from tests.course.serving import block_network


@pytest.fixture
def export(source, folder):
    return lambda kind, *more: main(["export", kind, str(folder), *more, "--from", str(source)])


def read(page):
    return BeautifulSoup(page.read_bytes(), "html.parser")


def test_the_chosen_notebooks_are_written_with_progress(export, folder, capsys):
    assert export("student", "2", "--no-solutions") == 0
    assert "[1/1] 02-second.ipynb" in capsys.readouterr().out
    (written,) = folder.glob("*.ipynb")
    assert nbformat.read(written, 4).cells[5].source == "beta = ..."
    assert b"3.932" not in written.read_bytes()


def test_an_export_replaces_its_own_files_until_they_are_changed(export, source, folder, capsys):
    export("student")
    edit(source / "01-first.ipynb", lambda content: content.cells.append(prose("A new remark.")))
    assert export("student") == 0
    assert b"A new remark." in (folder / "01-first.ipynb").read_bytes()
    edit(folder / "02-second.ipynb", lambda content: content.cells.pop())
    before = snapshot(folder)
    assert export("student") == 1
    assert "would overwrite 02-second.ipynb" in capsys.readouterr().err
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("kind", "name"),
    [("site", "index.html"), ("site", "site.css"), ("student", "02-second.ipynb")],
)
def test_nothing_is_written_if_another_file_is_in_the_way(export, folder, kind, name):
    folder.mkdir()
    (folder / name).write_bytes(b"mine")
    assert export(kind) == 1
    assert snapshot(folder) == {folder / name: b"mine"}


def test_the_site_folds_answers_away_and_keeps_pictures_described(export, source, folder):
    (source / "my dot.png").write_bytes(base64.b64decode(PIXEL))
    edit(source / "01-first.ipynb", lambda c: c.cells.append(prose("![Mine](my%20dot.png)")))
    assert export("site") == 0
    page = read(folder / "01-first.html")
    assert [(image["alt"], image["src"]) for image in page.select("img")] == [
        (alt, f"data:image/png;base64,{PIXEL}") for alt in ('A "green" dot <b>', "Mine")
    ]
    assert "beta = 3.932" in page.select("details:not([open])")[1].extract().get_text()
    assert "3.932" not in page.get_text()
    assert page.find("a", string="the second")["href"] == "02-second.html#Its-estimate"
    assert read(folder / "02-second.html").find(id="Its-estimate").get_text() == "Its estimate"
    assert read(folder / "index.html").find(href="02-second.html#Its-estimate")


def test_collapsed_code_stays_off_the_page_and_its_output_stays_on(export, source, folder):
    dull = code("dull_plotting()", shows="the result", jupyter={"source_hidden": True})
    save(source / "03-mine.ipynb", notebook(dull))
    export("site", "3")
    text = read(folder / "03-mine.html").get_text()
    assert "the result" in text and "dull_plotting" not in text


def test_a_smaller_site_leaves_no_old_page_and_no_dead_link(export, folder):
    export("site")
    (folder / "mine.html").write_bytes(b"mine")
    assert export("site", "1", "--no-solutions") == 0
    assert {page.stem for page in folder.glob("*.html")} == {"01-first", "index", "mine"}
    page = read(folder / "01-first.html")
    assert "the second" in page.get_text() and not page.select('a[href*="02-second"]')


def test_a_chapter_without_outputs_is_run_and_left_as_it_was(export, source, folder):
    unrun = code("print(17 * 19)")
    unrun.execution_count = None
    save(source / "03-mine.ipynb", notebook(prose("# x < y & z"), unrun))
    before = snapshot(source)
    assert export("site", "3") == 0
    assert "323" in read(folder / "03-mine.html").get_text()
    assert read(folder / "index.html").b.get_text() == "x < y & z"
    assert snapshot(source) == before


@pytest.mark.browser
def test_the_site_is_read_with_the_network_blocked(export, folder):
    export("site")
    with open_page() as page:
        refused, failed = block_network(page), []
        page.on("requestfailed", lambda request: failed.append(request.url))
        page.goto((folder / "index.html").as_uri())
        page.get_by_role("link", name="First").click()
        page.wait_for_selector("h1:text('First')")
        page.wait_for_load_state("networkidle")  # leaving sooner would count as a failed request
        page.get_by_role("link", name="Second →").click()
        page.wait_for_selector("h1:text('Second')")
        page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
        assert page.locator(".MathJax .math").count() == 1
        assert not page.get_by_text("It is a ratio.").is_visible()
        page.get_by_text("Worked solution").click()
        assert page.get_by_text("It is a ratio.").is_visible()
        assert refused == []
        assert set(failed) <= {"about:blank"}  # with which MathJax tests for its fonts


@pytest.mark.browser
def test_a_handout_has_typeset_mathematics_and_open_solutions(export, folder):
    assert export("pdf", "1", "--browser", chromium()) == 0
    assert {path.name for path in folder.iterdir()} == {".lmteach", "01-first.pdf"}
    (sheet,) = PdfReader(folder / "01-first.pdf").pages
    printed = sheet.extract_text()
    assert "It is a ratio." in printed and "It solves" in printed
    assert "\\hat" not in printed and "β" in unicodedata.normalize("NFKC", printed)


def test_without_a_browser_it_says_how_to_get_one(export, folder, monkeypatch, capsys):
    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert export("pdf") == 1
    assert "apt install chromium" in capsys.readouterr().err
    assert not folder.exists()
