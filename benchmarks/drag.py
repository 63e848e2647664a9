"""How closely a picture follows the hand, in real JupyterLab in Chromium.

    python benchmarks/drag.py             # leverage, beside `interact` and bqplot
    python benchmarks/drag.py whitening   # the explorers named, beside the same
    python benchmarks/drag.py --all       # every explorer, in about twelve minutes

It needs the extras `test` and `bench`, Chromium, and a machine that is doing nothing else.
Latency runs from one movement of the mouse to the end of the first frame that shows Python's
answer. Frames a second are those with a new answer in them, while the pointer moves in every frame.
An explorer that takes data is timed on 1,000 rows too. Opening runs from the start of the cell to
Python's first answer. The ratio is the latency of `interact`, on 30 points, over the row's.
Machines drift, so `interact` is timed again before each explorer.

Two explorers need a word. The handle of `overdispersion` opens on its lower limit, where half of
the movements would change nothing, so it is first moved to its estimate. Given data, `residuals`
has nothing to drag, so its latency is that of a button and it has no frame rate.
"""

import argparse
import math
import statistics
import sys
import tempfile
import time
from pathlib import Path

import lmteach as lt

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
from benchmarks.browser import attached, bare_hand, running_browser  # noqa: E402
from tests.browser.lab import Lab, serve  # noqa: E402
from tests.explore.own_data import FORMULAS  # noqa: E402

SETUP = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import lmteach as lt
from benchmarks.drag_peers import points, with_bqplot, with_interact, with_no_work
from tests.explore.own_data import table
"""
# What a new kernel has run when its first explorer opens; the second is a chapter's first cell.
FIRST_CELLS = {
    "nothing": "pass",
    "a chapter's first cell": "import numpy, pandas, lmteach.exercises, lmteach.plots",
}
# A movement falls anywhere within a frame of 17 ms, so a median of few would be mostly chance.
MOVES = 60
SLOW_MOVES = 12  # enough for `interact`, which takes many frames
SHAKING = 1500  # ms
OFF_ITS_LIMIT = {"overdispersion": '.press("Estimate it from the data")'}

# Notes the time of each movement, and of each frame in which the watched elements have changed.
# A ResizeObserver fires in the frame being drawn, and a message posted from it arrives after the
# paint; so a change made during an animation frame and one made between frames are timed alike.
WATCH = """(output, watched) => {
    const log = (window.log = { moved: 0, painted: [] })
    for (const type of ["pointermove", "click"])
        addEventListener(type, (event) => (log.moved = event.timeStamp), true)
    const probe = document.body.appendChild(document.createElement("div"))
    probe.style = "position: fixed; height: 1px; width: 1px; contain: strict"
    const channel = new MessageChannel()
    channel.port1.onmessage = () => log.painted.push(performance.now())
    new ResizeObserver(() => channel.port2.postMessage(0)).observe(probe)
    let width = 1
    const changed = () => (probe.style.width = `${(width = (width % 100) + 1)}px`)
    const changes = { subtree: true, childList: true, attributeFilter: ["d"] }
    if (watched === "img") output.addEventListener("load", changed, true)
    else for (const element of output.querySelectorAll(watched))
        new MutationObserver(changed).observe(element, changes)
}"""
# Waits for a quiet spell, and gives the time from the last movement to the first paint after it.
ANSWER = """async () => {
    const first = () => log.painted.find((time) => time > log.moved)
    const quiet = () => performance.now() - Math.max(log.moved, ...log.painted)
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel
    while (kernel.status === "busy" || quiet() < (first() ? 70 + 40 * Math.random() : 1500))
        await new Promise((wake) => setTimeout(wake, 23))
    return first() - log.moved || null
}"""
# Moves the held pointer in every frame for a while, and gives the frames painted a second.
# The page does it, since Playwright's mouse waits for each move to be handled and a hand does not.
SHAKE = """async (k, [[x0, y0], [x1, y1]], duration) => {
    const handle = handles[k]
    const start = performance.now()
    for (let k = 0; performance.now() < start + duration; k++) {
        const part = Math.abs((k % 20) - 10) / 10
        const at = { clientX: x0 + part * (x1 - x0), clientY: y0 + part * (y1 - y0) }
        const held = { ...at, bubbles: true, buttons: 1, pointerId: 1, view: window }
        if (handle.type === "range") {  // which only a real pointer can slide
            handle.value = Math.abs((k % (2 * handle.max)) - handle.max)
            handle.dispatchEvent(new Event("input", held))
        } else {
            handle.dispatchEvent(new PointerEvent("pointermove", held))
            handle.dispatchEvent(new MouseEvent("mousemove", held))
        }
        await new Promise(requestAnimationFrame)
    }
    return (1000 * log.painted.filter((time) => time > start).length) / (performance.now() - start)
}"""


def dragged(hand, k, x, y, reach, moves):
    """The median latency in ms and the frames a second, as handle k is dragged to and fro."""
    hand.mouse("Moved", x, y, held=0)
    hand.mouse("Pressed", x, y)
    ends = [(x + sign * reach[0], y + sign * reach[1]) for sign in (-1, 1)]
    latencies = []
    for count in range(2 + moves):
        hand.mouse("Moved", *ends[count % 2])
        latencies.append(hand.run(ANSWER))
        if count == 3 and not any(latencies[2:]):
            hand.mouse("Released", x, y)
            return None  # this handle moves no mark
    frame_rate = statistics.median(hand.run(SHAKE, k, ends, SHAKING) for _ in range(3))
    hand.mouse("Released", x, y)
    hand.run(ANSWER)
    return statistics.median(filter(None, latencies[2:])), frame_rate


def clicked(hand, x, y):
    """The median latency in ms of a button."""
    latencies = []
    for _ in range(2 + MOVES):
        hand.mouse("Pressed", x, y)
        hand.mouse("Released", x, y)
        latencies.append(hand.run(ANSWER))
    return statistics.median(filter(None, latencies[2:]))


def explorer(source):
    def show(lab):
        shown = lab.explorer(source)
        handles = shown.locator(".lm-handles > g > :last-child, [style*=grab] > rect").all()
        return shown, [*handles[:2], *shown.get_by_role("slider").all()], ".lm-marks"

    return show


def interact(lab):
    output = lab.run(1, "with_interact()")
    output.locator("img").wait_for()
    return output, [output.locator(".noUi-handle")], "img"


def no_work(lab):
    output = lab.run(1, "with_no_work()")
    output.locator(".noUi-handle").wait_for()
    return output, [output.locator(".noUi-handle")], ".widget-vbox > .widget-label"


def bqplot(lab):
    output = lab.run(1, "with_bqplot()")
    dot = output.locator(".dot").nth(29)
    dot.wait_for()
    lab.page.wait_for_timeout(1500)  # its figures take their size after they appear
    return output, [dot], ".curve >path.line:first-child"


def trial(browser, place, show):
    """Show something and drag the first handle that moves it; the last figure is ms to open."""
    with attached(browser) as page:
        lab, start = Lab(page, *place), time.perf_counter()
        output, handles, watched = show(lab)
        opened = 1000 * (time.perf_counter() - start)
        output.evaluate(WATCH, watched)
        page.evaluate("found => { handles = found }", [h.element_handle() for h in handles])
        centres = [lab.centre(handle) for handle in handles]
        button = None if handles else lab.centre(output.locator(".lm-controls > button").last)
    with bare_hand(browser) as hand:
        if button:
            return clicked(hand, *button), math.nan, opened
        plan = ((30, 0), SLOW_MOVES) if show is interact else ((30, 30), MOVES)
        for k, centre in enumerate(centres):
            if figures := dragged(hand, k, *centre, *plan):
                return *figures, opened
    raise RuntimeError("No handle moved a mark.")


def first_openings(lab):
    """Time the first explorer of a new kernel, imports and all."""
    for name, source in FIRST_CELLS.items():
        lab.open([source, ""])
        lab.run(0)
        start = time.perf_counter()
        lab.explorer("import lmteach as lt\nlt.explore.leverage()")
        print(f"The first explorer after {name} opens in {time.perf_counter() - start:.2f} s.")


def trials(names):
    """Each row's name, and what it shows."""
    yield "interact", interact
    yield "leverage, 30 points", explorer('lt.explore.leverage("y ~ x", points(30))')
    yield "bqplot", bqplot
    yield "a slider and a label", no_work
    for name in names:
        yield "interact", interact
        calls = {name: "()"}
        if name in FORMULAS:
            calls[f"{name}, 1,000 rows"] = f"({FORMULAS[name]!r}, table(1000))"
        for row, call in calls.items():
            yield row, explorer(f"lt.explore.{name}{call}{OFF_ITS_LIMIT.get(name, '')}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["leverage"], help="explorers to measure")
    parser.add_argument("--all", action="store_true", help="measure every explorer")
    asked = parser.parse_args()
    names = dir(lt.explore) if asked.all else asked.names
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder)) as server:
        place, base = (Path(folder), *server), None
        with running_browser() as browser:
            with attached(browser) as page:
                lab = Lab(page, *place)
                first_openings(lab)
                lab.run(0, SETUP)
            print(f"{'':28}{'latency, ms':>12}{'frames/s':>10}{'opens, ms':>11}{'ratio':>8}")
            for name, show in trials(names):
                latency, rate, opened = trial(browser, place, show)
                base = latency if show is interact else base
                figures = f"{latency:12.1f}{rate:10.1f}{opened:11.0f}{base / latency:8.1f}"
                print(f"{name:28}{figures}".replace("nan", "  —"), flush=True)


if __name__ == "__main__":
    main()
