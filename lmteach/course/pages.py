"""Chapters as web pages that need no kernel and no network."""

import mimetypes
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import jinja2
from bs4 import BeautifulSoup, Tag
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH as MATHJAX
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

TEMPLATES = Path(__file__).with_name("site")
MATHJAX_PARTS = (
    "LICENSE",
    "MathJax.js",
    "config/*.js",
    "extensions/*.js",
    "extensions/HTML-CSS/*.js",
    "extensions/TeX/*.js",
    "extensions/a11y/accessibility-menu.js",
    "fonts/**/*.woff",
    "jax/element/**/*.js",
    "jax/input/**/*.js",
    "jax/output/HTML-CSS/**/*.js",
)
_templates = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True)


@dataclass(frozen=True)
class Page:
    """A chapter's title, its cells as HTML, and the anchor and name of each section."""

    stem: str
    title: str
    body: str
    sections: Sequence[tuple[str, str]]

    @property
    def file(self) -> str:
        return f"{self.stem}.html"


def page(
    notebook: NotebookNode, path: Path, linked: Sequence[Path] = (), unfolded: bool = False
) -> Page:
    """The chapter from `path` as a page, with links only to the `linked` chapters."""
    exporter = HTMLExporter(
        template_file="cells.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    html, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})
    soup = BeautifulSoup(html, "html.parser")
    for pilcrow in soup.select(".anchor-link"):
        pilcrow.decompose()
    for link in soup.select("a[href]"):
        _relink(link, [chapter.name for chapter in linked])
    # nbconvert's own embed_images closes a fold before its contents.
    for image in soup.select("img[src]"):
        _embed(image, path.parent)
    if unfolded:
        for fold in soup.select("details"):
            fold["open"] = ""
    title = soup.h1.get_text() if soup.h1 else path.stem
    sections = [(str(heading["id"]), heading.get_text()) for heading in soup.select("h2[id]")]
    return Page(path.stem, title, str(soup), sections)


def chapter_html(page: Page, before: Page | None = None, after: Page | None = None) -> bytes:
    """A whole page, with links to its neighbours."""
    template = _templates.get_template("chapter.html")
    return template.render(page=page, before=before, after=after).encode()


def contents_html(pages: Sequence[Page]) -> bytes:
    """The front page."""
    return _templates.get_template("contents.html").render(pages=pages).encode()


def assets() -> dict[str, bytes]:
    """The style sheet and MathJax, by their paths in a site."""
    files = [file for part in MATHJAX_PARTS for file in sorted(MATHJAX.glob(part))]
    found = {f"mathjax/{file.relative_to(MATHJAX).as_posix()}": file.read_bytes() for file in files}
    colours = HtmlFormatter(style="default", nobackground=True).get_token_style_defs(".highlight")
    return found | {"site.css": (TEMPLATES / "site.css").read_bytes() + "\n".join(colours).encode()}


def _embed(image: Tag, folder: Path) -> None:
    """Put a picture that is a file beside the notebook into the page itself."""
    address = urlsplit(str(image["src"]))
    if address.scheme or address.netloc:
        return
    file = folder / unquote(address.path)
    kind = mimetypes.guess_type(file.name)[0] or ""
    if kind.startswith("image/") and file.is_file():
        image["src"] = f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"


def _relink(link: Tag, chapters: Sequence[str]) -> None:
    """Point a link at a chapter's page, or leave its bare text if the chapter has none."""
    address = urlsplit(str(link["href"]))
    if address.scheme or address.netloc or not address.path.endswith(".ipynb"):
        return
    target = Path(unquote(address.path))
    if target.name in chapters:
        link["href"] = address._replace(path=quote(f"{target.stem}.html")).geturl()
    else:
        link.unwrap()
