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
SHAKE = """async (handle, [[x0, y0], [x1, y1]]) => {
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


def measure(lab, output, handle, watched, moves, reach=(30, 30)):
    """The median latency in ms and the frames a second, as `handle` is dragged to and fro."""
    page, (x, y) = lab.page, lab.centre(handle)
    output.evaluate(WATCH, watched)
    page.mouse.move(x, y)
    page.mouse.down()
    ends = [(x + sign * reach[0], y + sign * reach[1]) for sign in (-1, 1)]
    latencies = []
    for k in range(2 + moves):
        page.mouse.move(*ends[k % 2])
        latencies.append(page.evaluate(ANSWER))
        if k == 3 and not any(latencies[2:]):
            page.mouse.up()
            return None  # this handle moves no mark
    frame_rate = handle.evaluate(SHAKE, ends)
    page.mouse.up()
    page.evaluate(ANSWER)
    return statistics.median(filter(None, latencies[2:])), frame_rate


def explorer(lab, source, moves):
    """Drags a handle, or failing that a slider; the third figure is the time to open, in ms."""
    start = time.perf_counter()
    shown = lab.explorer(source)
    opened = 1000 * (time.perf_counter() - start)
    handles = shown.locator(".lm-handles > g > :last-child, .lm-surfaces rect").all()
    for handle in [*handles[:2], *shown.get_by_role("slider").all()]:
        if figures := measure(lab, shown, handle, ".lm-marks", moves):
            return *figures, opened
    return None


def interact(lab, moves):
    output = lab.run(1, "with_interact()")
    output.locator("img").wait_for()
    return measure(lab, output, output.locator(".noUi-handle"), "img", moves // 2, (30, 0))


def bqplot(lab, moves):
    output = lab.run(1, "with_bqplot()")
    dot = output.locator(".dot").nth(29)
    dot.wait_for()
    lab.page.wait_for_timeout(1500)  # its figures take their size after they appear
    return measure(lab, output, dot, ".curve >path.line:first-child", moves)


def main():
    sys.path.insert(0, str(ROOT))
    from tests.browser.lab import open_lab

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--all", action="store_true", help="measure every explorer")
    everything = parser.parse_args().all
    moves = 8 if everything else 30
    print(f"{'':24}{'latency, ms':>12}{'frames/s':>10}{'opens, ms':>11}{'latency ratio':>15}")

    def report(name, figures, base):
        if figures is None:
            print(f"{name:24}  has nothing to drag or slide")
            return
        opens = f"{figures[2]:.0f}" if len(figures) > 2 else ""
        ratio = figures[0] / base
        print(f"{name:24}{figures[0]:12.1f}{figures[1]:10.1f}{opens:>11}{ratio:15.2f}", flush=True)

    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder)) as lab:
        lab.open([SETUP, ""])
        lab.explorer(SETUP, cell=0)
        lab.run(0, "pass")
        ours = explorer(lab, 'lt.explore.leverage("y ~ x", points(30))', moves)
        report("leverage, 30 points", ours, ours[0])
        if everything:
            for name in dir(lt.explore):
                report(name, explorer(lab, f"lt.explore.{name}()", moves), ours[0])
        else:
            many = explorer(lab, 'lt.explore.leverage("y ~ x", points(1000))', moves)
            report("leverage, 1,000 points", many, ours[0])
            report("bqplot", bqplot(lab, moves), ours[0])
        report("interact", interact(lab, moves), ours[0])


if __name__ == "__main__":
    main()
