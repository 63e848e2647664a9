"""An explorer as HTML: a fixed shell, and a frame of named parts that fill it.

Only the parts that have changed are sent to the browser.
"""

import pickle
from html import escape
from typing import Any

import numpy as np

from .controls import Button, Choice, Control, Play, Setting, Slider
from .explorer import Explorer
from .handles import Handles, Surface
from .marks import Mark
from .panels import WIDTH, Box
from .scene import Readout
from .svg import mark_svg, swatch_svg, themed

KEYS = (
    "Tab reaches the controls and handles. On a handle, the arrow keys move it (further with "
    "Shift), Enter picks it, and [ and ] go to its neighbours. Where points can come and go, + or "
    "a double click on an empty spot adds one, and Delete or a double click on one removes it."
)


def shell(explorer: Explorer) -> str:
    title, description = escape(explorer.title), escape(explorer.description)
    return f"""
<div class="lm-head">
  <div><span class="lm-title">{title}</span> {escape(explorer.instruction)}</div>
  <button data-action="help" aria-label="Description and keys" aria-expanded="false">?</button>
  <button data-action="reset">Reset</button>
</div>
<div class="lm-help" hidden><div>{description}</div><div>{KEYS}</div></div>
<div class="lm-controls" data-part="controls"></div>
<svg class="lm-picture" viewBox="0 0 {WIDTH} {explorer.height}" role="group"
     aria-label="{description}">
  <g data-part="backdrop" aria-hidden="true"></g>
  <g class="lm-marks" data-layer="under" aria-hidden="true"></g>
  <g class="lm-surfaces"></g>
  <g class="lm-handles"></g>
  <g class="lm-marks" data-layer="over" aria-hidden="true"></g>
</svg>
<div class="lm-legend" data-part="legend"></div>
<div class="lm-foot">
  <div class="lm-readouts" data-part="readouts"></div>
  <div class="lm-comment" data-part="comment" aria-live="polite"></div>
</div>
<div class="lm-note">{escape(explorer.note)}</div>
<div class="lm-stalled">Waiting for Python. If the kernel has stopped, run this cell again.</div>
<div class="lm-error" data-part="error" role="alert"></div>"""


def frame(explorer: Explorer, drawn: dict[str, tuple[Any, str]]) -> dict[str, Any]:
    """Every part but the backdrop.

    `drawn` keeps each mark's SVG from frame to frame, with what it was made from.
    """
    scene = explorer.scene
    parts: dict[str, Any] = {
        "controls": "".join(_control(i, control) for i, control in enumerate(explorer.offered)),
        "values": [_value(control, explorer.state) for control in explorer.offered],
        "legend": "".join(_key(*item) for item in scene.legend().items()),
        "readouts": "".join(_readout(*item) for item in scene.gauges().items()),
        "comment": f'<div class="{"lm-alert" * bool(scene.alert)}">{escape(scene.comment)}</div>',
        "handles": [_handles(mark, box) for box, mark in explorer.grips()],
    }
    layers = dict.fromkeys(scene.marks, "under")
    for k, (name, mark) in enumerate(scene.placed()):
        if isinstance(mark, Handles):
            layers[name] = "over"  # what follows the handles is drawn over them
        # A new panel comes only when the gesture ends.
        elif name in explorer.boxes and not isinstance(mark, Surface):
            part, box = f"{layers[name]} {k}", explorer.boxes[name]
            source = box, type(mark), pickle.dumps(vars(mark))  # bytes compare as arrays cannot
            if part not in drawn or drawn[part][0] != source:
                drawn[part] = source, mark_svg(mark, box)
            parts[part] = drawn[part][1]
    return parts


def _key(label: str, mark: Mark) -> str:
    return f"<span>{swatch_svg(mark.swatch, mark.paint)}{escape(label)}</span>"


def _readout(label: str, readout: Readout) -> str:
    style = f' style="color:{themed(readout.colour)}"' if readout.colour else ""
    return f"<div><span>{escape(label)}</span><b{style}>{escape(str(readout))}</b></div>"


def _control(i: int, control: Control) -> str:
    label, tag = escape(control.label), f'data-control="{i}"'
    if isinstance(control, Play):
        return f'<button {tag} class="lm-play" data-rate="{control.per_second}">{label}</button>'
    if isinstance(control, Button):
        return f"<button {tag}>{label}</button>"
    if isinstance(control, Slider):
        slider = f'<input {tag} type="range" min="0" max="{len(control.values) - 1}">'
        return f"<label>{label}{slider}<output></output></label>"
    if not isinstance(control, Choice):
        return f'<label><input {tag} type="checkbox" role="switch">{label}</label>'
    names = [escape(name) for name in control.labels]
    if len(names) > 7 or sum(map(len, control.labels)) > 80:
        options = "".join(f"<option>{name}</option>" for name in names)
        return f"<label>{label}<select {tag}>{options}</select></label>"
    buttons = "".join(f'<button value="{k}">{name}</button>' for k, name in enumerate(names))
    group = f'<span {tag} class="lm-choice" role="group" aria-label="{label}">{buttons}</span>'
    return f"<div>{label}{group}</div>"


def _value(control: Control, state: Any) -> tuple[int, str] | None:
    """Where a control stands, and the text beside it."""
    if not isinstance(control, Setting):
        return None
    value = getattr(state, control.field)
    return control.position(value), control.text(value) if isinstance(control, Slider) else ""


def _handles(mark: Handles | Surface, box: Box) -> dict[str, Any]:
    common = {"name": mark.name, "box": box.bounds}
    if isinstance(mark, Surface):
        return common | {"surface": True, "cursor": "grab" if mark.move or mark.turn else "pointer"}
    at = box.pixels(*mark.places(box).T).round(1)
    inks = mark.inks()
    css = {ink: themed(ink) for ink in set(inks)}
    cursor = {"x": "ew-resize", "y": "ns-resize", None: "grab"}[mark.axis]
    return common | {
        "single": mark.names == [mark.name],
        "at": np.where(np.isfinite(at), at, -99).tolist(),
        "inks": list(css.values()),
        "ink": "".join(map({ink: chr(48 + k) for k, ink in enumerate(css)}.__getitem__, inks)),
        "radius": float(mark.radius),
        "hollow": bool(mark.hollow),
        "picked": None if mark.picked is None else int(mark.picked),
        "cursor": cursor if mark.move else "pointer",
        "add": mark.add is not None,
        "remove": mark.remove is not None,
    }
