"""What the browser reports, turned into calls on an explorer.

An event is a dict with a `type`. Positions come as `at`, in the picture's pixels.
"""

from typing import Any

from .controls import Play, Setting
from .explorer import Explorer
from .handles import Handles, Surface

KEY_STEP = 5  # pixels for each press of an arrow key


def respond(explorer: Explorer, event: dict[str, Any]) -> bool:
    """Act on an event, and say whether an animation may go on."""
    kind = event["type"]
    if "handle" in event:
        _handle(explorer, kind, event)
    elif "control" in event:
        control = explorer.offered[event["control"]]
        if isinstance(control, Setting):
            state = control.set(explorer.state, control.values[event["position"]])
        elif (state := control.action(explorer.state)) is None and isinstance(control, Play):
            return False
        explorer.become(state, settled=kind not in ("slide", "tick"))
    elif kind == "add":
        box = next(box for box, mark in explorer.grips() if mark.name == event["to"])
        explorer.add(*box.data(*event["at"]), to=event["to"])
    elif kind == "release":
        explorer.become(explorer.state)
    elif kind == "reset":
        explorer.reset()
    return True


def _handle(explorer: Explorer, kind: str, event: dict[str, Any]) -> None:
    name = event["handle"]
    if not any(name in mark.names for _, mark in explorer.grips()):
        return  # it went while this event was on its way
    box, mark, _ = explorer.grip(name)
    x, y = box.data(*event["at"]) if "at" in event else explorer.where(name)
    if kind == "take":
        explorer.take(name, x, y)
    elif kind == "carry":
        explorer.carry(name, x, y)
    elif kind == "remove" and isinstance(mark, Handles) and mark.remove:
        explorer.remove(name)
    elif kind == "nudge" and (mark.move or (isinstance(mark, Surface) and mark.turn)):
        (x0, y0), (x1, y1) = box.data(0, KEY_STEP), box.data(KEY_STEP, 0)
        (dx, dy), (right, up) = mark.step or (x1 - x0, y1 - y0), event["by"]
        explorer.take(name, x, y)
        explorer.carry(name, x + right * dx if right else None, y + up * dy if up else None)
