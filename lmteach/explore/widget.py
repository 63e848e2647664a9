"""The line between an explorer and the script that paints it."""

from html import escape
from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from ..plots.palette import BLUE, GOLD, GREY, INK, ON_DARK, ORANGE, PAPER
from .backdrop import backdrop_svg
from .events import respond
from .explorer import Explorer
from .page import frame, shell
from .panels import Box
from .svg import themed

DARK_PAGE = ':is([data-jp-theme-light="false"], .vscode-dark, html[theme="dark"])'


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _palette_css() -> str:
    light = "".join(f"--lm-{colour[1:]}:{colour};" for colour in ON_DARK)
    dark = "".join(f"--lm-{colour[1:]}:{shown};" for colour, shown in ON_DARK.items())
    roles = {"ink": INK, "paper": PAPER, "grey": GREY, "blue": BLUE, "gold": GOLD, "red": ORANGE}
    light += "".join(f"--lm-{role}:{themed(colour)};" for role, colour in roles.items())
    return f".lmteach-explorer{{{light}}} {DARK_PAGE} .lmteach-explorer{{{dark}}}"


class ExplorerWidget(AnyWidget):
    """Answers each event from the browser with the parts of the frame that it changed."""

    _esm = _asset("painter.js")
    _css = _palette_css() + _asset("explorer.css")
    shell = Unicode().tag(sync=True)
    opening = Dict().tag(sync=True)

    def __init__(self, explorer: Explorer) -> None:
        self._explorer, self._answering = explorer, False
        self._boxes: list[Box] = []
        self._shown: dict[str, Any] = {}
        self._drawn: dict[str, tuple[Any, str]] = {}
        super().__init__(shell=shell(explorer), opening=self._changes())
        self.on_msg(lambda _, event, buffers: self._tell(self.answer(event)))

    def _tell(self, reply: dict[str, Any]) -> None:
        # An anywidget that takes over two seconds to start, as on a page busy with mathematics,
        # never hears from Python again. Its layout is a plain widget, which always does.
        self.layout.send(reply)

    def repaint(self) -> None:
        """Show a change that was made from Python."""
        if not self._answering:
            self._tell({"parts": self._changes()})

    def answer(self, event: dict[str, Any]) -> dict[str, Any]:
        """The reply to an event. An error is shown, and leaves the last good state in place."""
        before, self._answering = self._explorer.state, True
        try:
            go_on = respond(self._explorer, event)
            # An error stays on show until the reader has done something else that works.
            lingers = event["type"] in ("open", "release", "tick")
            parts = self._changes(self._shown["error"] if lingers else "")
        except Exception as error:
            self._explorer.become(before)
            go_on, parts = False, self._changes(escape(f"{type(error).__name__}: {error}"))
        finally:
            self._answering = False
        if event["type"] == "open":  # a new view has seen only the opening frame
            parts = dict.fromkeys(self.opening, "") | parts | self._shown
        return {"view": event.get("view"), "stop": not go_on, "parts": parts}

    def _changes(self, error: str = "") -> dict[str, Any]:
        parts = frame(self._explorer, self._drawn) | {"error": error}
        boxes = list(self._explorer.boxes.values())
        if boxes != self._boxes:
            parts["backdrop"] = backdrop_svg(boxes, self._explorer.height)
        else:
            parts["backdrop"] = self._shown["backdrop"]
        shown, self._shown, self._boxes = self._shown, parts, boxes
        gone = dict.fromkeys(shown.keys() - parts.keys(), "")
        return gone | {name: part for name, part in parts.items() if part != shown.get(name)}
