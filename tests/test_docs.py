"""The manual's examples run, its links lead somewhere, and it names the whole library."""

import re
from pathlib import Path

import pytest

import lmteach as lt

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(read(p))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for example in EXAMPLE.findall(read(page)):
        exec(compile(example, page.name, "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", read(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_lead_to_headings(page):
    for file, section in re.findall(r"\]\(([\w./]+\.md)?#([\w-]+)\)", read(page)):
        headings = re.findall("^#+ (.*)", read(page.parent / (file or page.name)), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
        assert section in anchors, f"{file}#{section}"


def test_the_reference_names_the_whole_library():
    front, explorers = read(ROOT / "docs/reference.md"), read(ROOT / "docs/reference/exploring.md")
    assert [name for name in dir(lt) if f"`lt.{name}`" not in front] == []
    assert [name for name in dir(lt.explore) if f"`{name}`" not in explorers] == []
    topics = "".join(map(read, (ROOT / "docs/reference").glob("*.md")))
    derivations = [*lt.derive.least_squares.__all__, *lt.derive.randomized.__all__]
    for name in [*derivations, *lt.derive.families.__all__, *lt.plots.__all__]:
        assert re.search(rf"[`.]{name}\b", topics), name
