"""The site, the handouts and the students' notebooks, each from the chapters' one source."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from ..errors import LmteachError
from ..text import listed
from . import pages
from .chapters import companions
from .editions import reading_edition, student_edition
from .files import notebook_bytes, read_notebook, write
from .printing import find_browser, print_pdf
from .record import Record, digest
from .refresh import run

RECORD = Path(".lmteach", "export.json")
Say = Callable[[str], None]


def student(paths: Sequence[Path], folder: Path, solutions: bool = True, say: Say = print) -> None:
    """Write each chapter with blank answers and no outputs, and the files that it uses."""
    _refuse_others_files(folder, [path.name for path in paths])
    for path in _progress(paths, say):
        notebook = student_edition(read_notebook(path), solutions)
        _write(folder, {path.name: notebook_bytes(notebook)} | companions(notebook, path.parent))


def site(paths: Sequence[Path], folder: Path, solutions: bool = True, say: Say = print) -> None:
    """Write a static site of exactly these chapters."""
    files = pages.assets()
    _refuse_others_files(folder, ["index.html", *(f"{path.stem}.html" for path in paths), *files])
    made = [pages.page(_read(path, solutions, say), path, paths) for path in _progress(paths, say)]
    for before, page, after in zip([None, *made], made, [*made[1:], None], strict=False):
        files[page.file] = pages.chapter_html(page, before, after)
    files["index.html"] = pages.contents_html(made)
    _write(folder, files)
    # A page left over from an earlier export could still show what is now held back.
    record = Record.read(folder / RECORD)
    for old in sorted(folder.glob("*.html")):
        if old.name not in files and _is_ours(folder, old.name, record):
            old.unlink()
            say(f"Removed {old.name}, which is no longer among the site's chapters.")


def pdf(
    paths: Sequence[Path],
    folder: Path,
    solutions: bool = True,
    say: Say = print,
    browser: str | None = None,
) -> None:
    """Write each chapter as a handout, with its folds opened."""
    browser = find_browser(browser)
    _refuse_others_files(folder, [f"{path.stem}.pdf" for path in paths])
    folder.mkdir(parents=True, exist_ok=True)
    # A browser in a sandbox, as Ubuntu's is, cannot read the system's temporary folder.
    with TemporaryDirectory(prefix="printing-", dir=folder, ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        for asset, content in pages.assets().items():
            write(scratch / asset, content)
        for path in _progress(paths, say):
            page = pages.page(_read(path, solutions, say), path, unfolded=True)
            write(scratch / page.file, pages.chapter_html(page))
            _write(folder, {f"{path.stem}.pdf": print_pdf(scratch / page.file, browser)})


def _progress(paths: Sequence[Path], say: Say) -> Iterator[Path]:
    for count, path in enumerate(paths, 1):
        say(f"[{count}/{len(paths)}] {path.name}")
        yield path


def _read(path: Path, solutions: bool, say: Say) -> NotebookNode:
    """The chapter with its stored outputs, or with new ones if some are not stored."""
    notebook = read_notebook(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if any(cell.execution_count is None for cell in code):
        say("  Some cells have no stored output, so running a copy of the chapter.")
        run(notebook, path)
    return reading_edition(notebook, solutions)


def _is_ours(folder: Path, name: str, record: Record) -> bool:
    path = folder / name
    return path.is_file() and record.knows(name, digest(path.read_bytes()))


def _refuse_others_files(folder: Path, names: Sequence[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise LmteachError(f"{folder} is a file. Choose a folder to export to.")
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise LmteachError(f"Two files would be named {listed(twice)}. Rename a notebook.")
    record = Record.read(folder / RECORD)
    present = [name for name in names if (folder / name).exists() or (folder / name).is_symlink()]
    if others := [name for name in present if not _is_ours(folder, name, record)]:
        raise LmteachError(
            f"Exporting would overwrite {listed(others)} in {folder}, which lmteach export did "
            "not write, or which changed afterwards. Move what is in the way, or choose another "
            "folder."
        )


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    _refuse_others_files(folder, list(files))  # again, since making them took time
    record = Record.read(folder / RECORD)
    for name, content in files.items():
        record.add(name, digest(content))
    record.save()
    for name, content in files.items():
        write(folder / name, content)
