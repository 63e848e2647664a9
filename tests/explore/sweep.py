"""Whatever a hand can do to an explorer, done from Python."""

import html
import itertools
import re
import warnings

import numpy as np

from lmteach.explore import Button, Choice, Handles, Play, Slider, Surface, Toggle
from lmteach.explore.page import frame


def on_screen(explorer):
    """All the text that changes: labels, readouts, comment and the values of sliders."""
    parts = frame(explorer, {})
    markup = " ".join(part for part in parts.values() if isinstance(part, str))
    sliders = " ".join(value[1] for value in parts["values"] if value)
    return html.unescape(re.sub(r"<[^>]*>", " ", markup)) + " " + sliders


def check(explorer):
    text = on_screen(explorer)
    assert not re.search(r"\b(nan|inf)\b", text, re.IGNORECASE), text
    if any(str(readout).startswith("—") for readout in explorer.scene.gauges().values()):
        assert explorer.comment, "A readout has no value, and no comment says why."


def sweep(explorer):
    """Try every control and handle, under every choice. An error or a warning fails."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        choices = [c for c in explorer.offered if isinstance(c, Choice | Toggle)]
        opening = explorer.state
        others = [(c, v) for c in choices for v in c.values if v != getattr(opening, c.field)]
        for settings in [{}, *({c.field: value} for c, value in others)]:
            for operate in sliders, buttons, handles, comings_and_goings:
                check(explorer.reset().set(**settings))
                for _ in operate(explorer):
                    check(explorer)
        assert explorer.reset().state is opening


def sliders(explorer):
    """Each slider to either end, and then all of them together."""
    fields, start = [c.field for c in explorer.offered if isinstance(c, Slider)], explorer.state
    for together, end in itertools.product([*([field] for field in fields), fields], [0, -1]):
        explorer.become(start)
        for field in together:
            offered = [c for c in explorer.offered if getattr(c, "field", None) == field]
            yield from (explorer.set(**{field: slider.values[end]}) for slider in offered)
        if together is fields:
            yield from buttons(explorer)


def buttons(explorer):
    for button in [c for c in explorer.offered if isinstance(c, Button)]:
        if any(c.label == button.label for c in explorer.offered):
            yield explorer.press(button.label, times=3 if isinstance(button, Play) else 2)


def handles(explorer):
    """Handles to the corners and onto each other; a small set is piled up on one spot."""
    start = explorer.state
    for box, mark in explorer.grips():
        names = mark.names
        if not names:
            continue
        some = names if len(names) <= 4 else [names[0], names[-1]]
        corners = list(itertools.product(box.panel.x, box.panel.y))
        others = [at for b, m in explorer.grips() if b == box for at in m.places(b).tolist()[:2]]
        piled = [(name, others[0]) for name in names if len(names) <= 30]
        for moves in *([(name, at) for at in corners + others] for name in some), piled:
            explorer.become(start)
            for name, at in moves:
                if isinstance(mark, Surface) and name in explorer.handles:
                    yield explorer.click(name, *at)
                if name in explorer.handles:
                    yield explorer.drag(name, *at)
        explorer.become(start)


def comings_and_goings(explorer):
    """Add a point, and remove as many as can be."""
    for box, mark in explorer.grips():
        if isinstance(mark, Handles) and mark.add:
            yield explorer.add(np.mean(box.panel.x), box.panel.y[1], to=mark.name)
        if isinstance(mark, Handles) and mark.remove:
            for _ in range(min(len(mark.names) + 2, 40)):
                if mark.names[0] in explorer.handles:
                    yield explorer.remove(mark.names[0])
