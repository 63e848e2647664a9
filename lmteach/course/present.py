"""Slides with live explorers.

Voilà runs the chapter and connects its widgets. The template in `slides/` lays the cells
out as slides, and takes the place of Voilà's own, which fetches its icons from the network.
"""

import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from voila.app import Voila

from .files import read_notebook

TEMPLATE = Path(__file__).with_name("slides")
SETTINGS = (
    "--token",
    "--strip_sources=False",
    "--show_tracebacks=True",
    "--VoilaExecutor.allow_errors=True",  # a slip in one cell must not end the lecture
    "--VoilaConfiguration.allow_template_override=NO",
)


class Slides(Voila):
    """Voilà, with our template ahead of its own."""

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(TEMPLATE))

    def launch_browser(self) -> None:
        """Voilà's own leaves the token out, and so opens on a page that asks for it."""
        address = f"{self.connection_url}?token={self.identity_provider.token}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def present(path: Path, options: Sequence[str] = ()) -> None:
    """Serve the chapter at `path` on localhost, behind a token, until the user stops it."""
    read_notebook(path)  # a damaged file is refused here, and not by a page of error 500
    Slides.launch_instance([str(path), *SETTINGS, *options])
