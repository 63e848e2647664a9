"""How closely a picture follows the hand, in real JupyterLab in Chromium.

    python benchmarks/drag.py          # leverage, beside `interact` and bqplot
    python benchmarks/drag.py --all    # every explorer, beside `interact`

It needs the extras `test` and `bench`, Chromium, and a machine that is doing nothing else.
Latency runs from one movement of the mouse to the end of the first frame that shows Python's
answer. Frames a second are those with a new answer in them, while the pointer moves in every frame.
"""

import argparse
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

SETUP = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import lmteach as lt
from benchmarks.drag_peers import points, with_bqplot, with_interact
lt.explore.leverage()  # the first to open also pays for the imports
"""

# Notes the time of each movement, and of each frame in which the watched elements have changed.
# A ResizeObserver fires in the frame being drawn, and a message posted from it arrives after the
# paint; so a change made during an animation frame and one made between frames are timed alike.
WATCH = """(output, watched) => {
    const log = (window.log = { moved: 0, painted: [] })
    addEventListener("pointermove", (event) => (log.moved = event.timeStamp), true)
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
# Moves the held pointer in every frame for two seconds, and gives the frames painted a second.
# The page does it, since Playwright's mouse waits for each move to be handled and a hand does not.
SHAKE = """async (k, [[x0, y0], [x1, y1]]) => {
    const handle = handles[k]
    const start = performance.now()
    for (let k = 0; performance.now() < start + 2000; k++) {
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


def measure(hand, k, x, y, moves, reach):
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
    frame_rate = statistics.median(hand.run(SHAKE, k, ends) for _ in range(3))
    hand.mouse("Released", x, y)
    hand.run(ANSWER)
    return statistics.median(filter(None, latencies[2:])), frame_rate


def explorer(source):
    def show(lab):
        shown = lab.explorer(source)
        handles = shown.locator(".lm-handles > g > :last-child, .lm-surfaces rect").all()
        return shown, [*handles[:2], *shown.get_by_role("slider").all()], ".lm-marks"

    return show


def interact(lab):
    output = lab.run(1, "with_interact()")
    output.locator("img").wait_for()
    return output, [output.locator(".noUi-handle")], "img"


def bqplot(lab):
    output = lab.run(1, "with_bqplot()")
    dot = output.locator(".dot").nth(29)
    dot.wait_for()
    lab.page.wait_for_timeout(1500)  # its figures take their size after they appear
    return output, [dot], ".curve >path.line:first-child"


def trial(browser, place, show, moves):
    """Show something and drag the first handle that moves it; the last figure is ms to open."""
    with attached(browser) as page:
        lab, start = Lab(page, *place), time.perf_counter()
        output, handles, watched = show(lab)
        opened = 1000 * (time.perf_counter() - start)
        output.evaluate(WATCH, watched)
        page.evaluate("found => { handles = found }", [h.element_handle() for h in handles])
        centres = [lab.centre(handle) for handle in handles]
    with bare_hand(browser) as hand:
        for k, centre in enumerate(centres):
            if figures := measure(hand, k, *centre, moves, (30, 0 if show is interact else 30)):
                return *figures, opened
    raise RuntimeError("No handle moved a mark.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--all", action="store_true", help="measure every explorer")
    everything = parser.parse_args().all
    shows = {"leverage, 30 points": explorer('lt.explore.leverage("y ~ x", points(30))')}
    if everything:
        shows |= {name: explorer(f"lt.explore.{name}()") for name in dir(lt.explore)}
    else:
        shows["leverage, 1,000 points"] = explorer('lt.explore.leverage("y ~ x", points(1000))')
        shows["bqplot"] = bqplot
    shows["interact"] = interact

    print(f"{'':24}{'latency, ms':>12}{'frames/s':>10}{'opens, ms':>11}{'latency ratio':>15}")
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder)) as server:
        place, base = (Path(folder), *server), None
        with running_browser() as browser:
            with attached(browser) as page:
                lab = Lab(page, *place)
                lab.open([SETUP, ""])
                lab.explorer(SETUP, cell=0)
                lab.run(0, "pass")
            for name, show in shows.items():
                latency, rate, opened = trial(browser, place, show, 12 if everything else 30)
                base = base or latency
                figures = f"{latency:12.1f}{rate:10.1f}{opened:11.0f}{latency / base:15.2f}"
                print(f"{name:24}{figures}", flush=True)


if __name__ == "__main__":
    main()
