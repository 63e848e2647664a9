"""Real JupyterLab in Chromium, for tests and benchmarks.

with open_lab(folder) as lab:
    lab.open(["import lmteach as lt", "lt.explore.leverage()"])
    lab.run_all()
    lab.drag(lab.output(1).locator("[data-handle]").first, 40, -20)
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Locator, Page, sync_playwright

PATIENCE = 180  # seconds, for a busy machine
NO_CHROMIUM = "no Chromium or Chrome is on PATH; install one, or set CHROMIUM to its path"
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
# Not needed here, and slow to start or given to asking the network for news.
SERVER_OPTIONS = [
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    "--ServerApp.terminals_enabled=False",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
# Keeps the page busy just as the next widget starts, as mathematics does on a slow laptop.
STALL = """{
    const address = URL.createObjectURL
    URL.createObjectURL = (blob) => {
        URL.createObjectURL = address
        for (const end = performance.now() + 2500; performance.now() < end; );
        return address(blob)
    }
}"""


def chromium() -> str:
    """The browser's path. With none, the calling test skips, except in CI, where it fails."""
    names = [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"]
    for name in filter(None, names):
        if path := shutil.which(name):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)


@contextmanager
def open_page(width: int = 1280, height: int = 720, **options) -> Iterator[Page]:
    """An empty page in a headless browser; `options` go to Playwright's `new_page`."""
    path = chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.set_default_timeout(PATIENCE * 1000)
        yield page
        browser.close()


@contextmanager
def serve(folder: Path, dark: bool = False) -> Iterator[tuple[str, str]]:
    """The address and token of a JupyterLab on `folder`, with its own port and settings."""
    settings = {
        "apputils-extension/themes": {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"},
        "apputils-extension/notification": {"fetchNews": "false"},
        "notebook-extension/tracker": {"windowingMode": "none"},
        "docmanager-extension/plugin": {"autosave": False},
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, token = Path(name), secrets.token_hex(16)
        for plugin, values in settings.items():
            file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        environment = os.environ | {
            "JUPYTER_TOKEN": token,
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"]
        command += ["--ip=127.0.0.1", "--expose-app-in-browser", *SERVER_OPTIONS]
        log = home / "server.log"
        with log.open("wb") as out:
            server = subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=out)
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := [f for f in home.glob("runtime/jp*.json") if f.stat().st_size]):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text('utf-8')}")
                time.sleep(0.1)
            yield json.loads(found[0].read_text(encoding="utf-8"))["url"], token
        finally:
            server.terminate()
            server.wait()


@dataclass(frozen=True)
class Lab:
    """A page showing JupyterLab. Cells are counted from 0, Markdown cells included."""

    page: Page
    folder: Path
    url: str
    token: str

    def open(self, notebook: list[str] | nbformat.NotebookNode) -> None:
        """Open a copy of a notebook, or a new one of these code cells, and wait for its kernel."""
        if isinstance(notebook, list):
            cells = [nbformat.v4.new_code_cell(source) for source in notebook]
            notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        self.page.goto(f"{self.url}lab/tree/{name}?reset&token={self.token}")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'",
            polling=200,
        )
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def command(self, name: str, **arguments) -> None:
        """Run one of JupyterLab's commands to its end."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def run(self, cell: int, source: str | None = None) -> Locator:
        """Run one cell, with new code in it if that is given, and return its output."""
        script = """([cell, source]) => {
            const notebook = jupyterapp.shell.currentWidget.content
            notebook.activeCellIndex = cell
            if (source) notebook.activeCell.model.sharedModel.setSource(source)
        }"""
        self.page.evaluate(script, [cell, source])
        self.command("notebook:run-cell")
        return self.output(cell)

    def explorer(self, source: str, cell: int = 1) -> Locator:
        """Run code that ends with an explorer, and return it, ready and in the window's middle."""
        output = self.run(cell, source)
        explorer = output.locator(".lmteach-explorer")
        explorer.or_(output.get_by_text("Traceback")).first.wait_for()
        assert explorer.count(), output.inner_text()
        self.settle()
        explorer.evaluate("root => root.scrollIntoView({block: 'center'})")
        return explorer

    def cell(self, cell: int) -> Locator:
        return self.page.locator(".jp-Notebook .jp-Cell").nth(cell)

    def output(self, cell: int) -> Locator:
        return self.cell(cell).locator(".jp-Cell-outputArea")

    def centre(self, element: Locator) -> tuple[float, float]:
        """Where an element is in the window, once it has been scrolled into view."""
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, element: Locator, dx: float, dy: float, steps: int = 5) -> None:
        """Drag an element by so many pixels to the right and down."""
        x, y = self.centre(element)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=steps)
        self.page.mouse.up()

    def settle(self) -> None:
        """Wait until every explorer has painted the answer to all that it was asked."""
        self.page.wait_for_function("!document.querySelector('.lmteach-explorer[data-waiting]')")


@contextmanager
def open_lab(folder: Path, dark: bool = False, **options) -> Iterator[Lab]:
    """JupyterLab on `folder` in a new browser; `options` go to `open_page`."""
    chromium()
    with serve(folder, dark) as (url, token), open_page(**options) as page:
        yield Lab(page, folder, url, token)
