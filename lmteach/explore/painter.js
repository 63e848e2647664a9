// Paints the parts that Python sends (page.py) and reports the reader's input (events.py).
// It knows no statistics, and positions are in the pixels of the picture's viewBox.

const SVG = "http://www.w3.org/2000/svg";
// With one event in flight, Nagle's algorithm holds a stock server to 20 frames a second.
const IN_FLIGHT = 4;
const REPEATING = new Set(["carry", "slide", "tick"]);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const NEIGHBOURS = { "[": -1, "]": 1 };

// Setting an attribute has its element painted again, even if the value is the same.
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, value);
  }
  return element;
}

function make(parent, tag, attributes = {}) {
  return assign(parent.appendChild(document.createElementNS(SVG, tag)), attributes);
}

// The line to Python. Events go in order; of those that repeat and must wait, the newest wins.
function connect(model, root, onReply) {
  const view = Math.random();
  const queue = [];
  let flying = 0;
  let alarm;

  function flush() {
    for (; queue.length && flying < IN_FLIGHT; flying++) model.send({ ...queue.shift(), view });
    if (flying) alarm ??= setTimeout(() => root.toggleAttribute("data-stalled", true), 4000);
  }
  function receive(reply) {
    if (reply.view === view) {
      flying--;
      alarm = void clearTimeout(alarm);
      root.removeAttribute("data-stalled");
    }
    onReply(reply);
    flush();
  }
  const inbox = model.get("layout"); // widget.py says why
  inbox.on("msg:custom", receive);
  return {
    send(event) {
      if (REPEATING.has(event.type) && queue.at(-1)?.type === event.type) queue.pop();
      queue.push(event);
      root.toggleAttribute("data-waiting", true);
      flush();
    },
    idle: () => !flying && !queue.length,
    close: () => inbox.off("msg:custom", receive),
  };
}

// Handles keep their elements from frame to frame, and so keep the focus and the pointer.
function paintHandles(root, groups) {
  const kept = new Set();
  for (const group of groups) {
    const layer = root.querySelector(group.surface ? ".lm-surfaces" : ".lm-handles");
    const holder = [...layer.children].find((g) => g.group.name === group.name) ?? make(layer, "g");
    kept.add(holder);
    holder.group = group;
    holder.style.cursor = group.cursor;
    if (group.surface) paintSurface(holder, group);
    else paintPoints(holder, group);
    if (!holder.querySelector("[tabindex='0']")) holder.firstChild?.setAttribute("tabindex", 0);
  }
  for (const holder of root.querySelectorAll(".lm-surfaces > g, .lm-handles > g")) {
    if (!kept.has(holder)) holder.remove();
  }
}

function makeHandle(holder, tag, name) {
  const role = { role: "application", "aria-roledescription": "handle", "aria-label": name };
  return make(holder, tag, { "data-handle": name, tabindex: -1, ...role });
}

function paintSurface(holder, { name, box: [x, y, width, height] }) {
  assign(holder.firstChild ?? makeHandle(holder, "rect", name), { x, y, width, height });
}

function paintPoints(holder, { name, single, at, inks, ink, radius, hollow, picked }) {
  while (holder.children.length > at.length) {
    if (holder.lastChild === document.activeElement) holder.lastChild.previousSibling?.focus();
    holder.lastChild.remove();
  }
  holder.classList.toggle("lm-hollow", hollow);
  holder.classList.toggle("lm-crowd", at.length > 200);
  at.forEach(([x, y], i) => {
    const handle = holder.children[i] ?? makeHandle(holder, "g", single ? name : `${name}-${i}`);
    const colour = inks[ink.charCodeAt(i) - 48];
    const look = `${colour} ${radius} ${i === picked}`;
    if (handle.look === look && handle.x === x && handle.y === y) return;
    if (handle.look !== look) {
      handle.style.color = colour;
      (handle.children[0] ?? make(handle, "circle", { class: "lm-reach" })).setAttribute("r", 2 * radius + 2);
      (handle.children[1] ?? make(handle, "circle", { class: "lm-dot" })).setAttribute("r", radius);
      handle.children[2]?.remove();
      if (i === picked) make(handle, "circle", { class: "lm-ring", r: radius + 4.5 });
    }
    Object.assign(handle, { look, x, y });
    // A transform on each handle would make the browser sort them all into layers in every frame.
    for (const circle of handle.children) assign(circle, { cx: x, cy: y });
  });
}

function paintValues(root, values, idle) {
  for (const control of root.querySelectorAll("[data-control]")) {
    if (!values[control.dataset.control]) continue;
    const [position, text] = values[control.dataset.control];
    if (control.type === "range") {
      if (idle) control.value = position; // never pull a slider back from under the hand
      if (control.ariaValueText !== text) control.nextSibling.textContent = control.ariaValueText = text;
    } else if (control.type === "checkbox") {
      if (idle) control.checked = position === 1;
    } else if (control.tagName === "SELECT") {
      if (idle) control.selectedIndex = position;
    } else {
      for (const option of control.children) {
        assign(option, { "aria-pressed": +option.value === position });
      }
    }
  }
}

// Most changes only move a path, and a new outline costs far less than a new element.
function paintMark(group, markup) {
  const outlines = [];
  const rest = markup.replace(/<path d="([^"]*)"/g, (_, d) => outlines.push(d) && "<path");
  if (group.rest !== rest) group.innerHTML = group.rest = rest;
  group.querySelectorAll("path").forEach((path, i) => assign(path, { d: outlines[i] }));
}

function paint(root, parts) {
  const focusable = () => [...root.querySelectorAll(".lm-controls :is(button, input, select)")];
  const focused = "controls" in parts ? focusable().indexOf(document.activeElement) : -1;
  for (const [name, part] of Object.entries(parts)) {
    const [layer, k] = name.split(" "); // a mark is called "under 3" or "over 5"
    if (name === "handles") paintHandles(root, part);
    else if (k) {
      const marks = root.querySelector(`[data-layer=${layer}]`);
      while (marks.children.length <= +k) make(marks, "g");
      paintMark(marks.children[k], part);
    } else if (name !== "values") {
      const slot = root.querySelector(`[data-part=${name}]`);
      if (slot.markup !== part) slot.innerHTML = slot.markup = part;
    }
  }
  if (focused >= 0) focusable()[focused]?.focus();
}

function listenToPointer(picture, send) {
  let drag = null;
  let last = {};

  function position(event) {
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = point.matrixTransform(picture.getScreenCTM().inverse());
    return [x, y];
  }
  // Where handles overlap, the reader means the nearest, not the one drawn last.
  function nearest(target, [x, y]) {
    const hit = target.closest("[data-handle]");
    if (!hit || hit.parentNode.group.surface) return hit;
    const gap = (handle) => Math.hypot(handle.x - x, handle.y - y);
    const all = [...picture.querySelectorAll(".lm-handles [data-handle]")];
    return all.reduce((best, handle) => (gap(handle) < gap(best) ? handle : best), hit);
  }
  function growingAt([x, y]) {
    const inside = ([left, top, w, h]) => x >= left && x <= left + w && y >= top && y <= top + h;
    const groups = [...picture.querySelector(".lm-handles").children].map((g) => g.group);
    return groups.find((group) => group.add && inside(group.box));
  }

  picture.addEventListener("pointerdown", (event) => {
    if (event.button || drag) return;
    const at = position(event);
    const handle = nearest(event.target, at);
    // Counted here because touch screens do not all report a double click.
    const near = last.at && Math.hypot(at[0] - last.at[0], at[1] - last.at[1]) < 16;
    const twice = near && handle === last.handle && event.timeStamp - last.time < 400;
    last = twice ? {} : { at, handle, time: event.timeStamp };
    const group = handle?.parentNode.group;
    if (twice && (!handle || group.surface) && growingAt(at)) {
      send({ type: "add", to: growingAt(at).name, at });
    } else if (handle) {
      const offset = group.surface ? [0, 0] : [handle.x - at[0], handle.y - at[1]];
      drag = { handle, offset, from: at, id: event.pointerId, removing: twice && group.remove };
      picture.setPointerCapture(event.pointerId);
      picture.style.cursor = group.cursor.replace("grab", "grabbing");
      handle.classList.add("lm-held");
      handle.focus({ preventScroll: true, focusVisible: false });
      send({ type: "take", handle: handle.dataset.handle, at });
    }
  });
  picture.addEventListener("pointermove", (event) => {
    if (event.pointerId !== drag?.id) return;
    const [x, y] = position(event);
    // A click that trembles is still a click.
    drag.moved ||= Math.hypot(x - drag.from[0], y - drag.from[1]) > 3;
    if (!drag.moved) return;
    last = {};
    const at = [x + drag.offset[0], y + drag.offset[1]];
    send({ type: "carry", handle: drag.handle.dataset.handle, at });
  });
  picture.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== drag?.id || event.target !== picture) return;
    const { handle, removing, moved } = drag;
    drag = null;
    picture.style.cursor = "";
    handle.classList.remove("lm-held");
    send(removing && !moved ? { type: "remove", handle: handle.dataset.handle } : { type: "release" });
  });
  // A finger on a handle drags it; anywhere else it scrolls the page.
  const holdStill = (event) => event.target.closest("[data-handle]") && event.preventDefault();
  picture.addEventListener("touchstart", holdStill, { passive: false });
  picture.addEventListener("mousedown", (event) => {
    event.preventDefault(); // or the notebook takes the focus from the handle
    event.stopPropagation();
  });
}

// JupyterLab's shortcuts would fire on a focused handle or control, and "d d" deletes the cell.
// It keeps only those that save, run the next cell or turn a slide.
function isForNotebook({ key, shiftKey, ctrlKey, altKey, metaKey }) {
  const command = metaKey || (ctrlKey && !altKey); // both together are AltGr, which types [ and ]
  return command || (shiftKey && key === "Enter") || ["Escape", "PageUp", "PageDown"].includes(key);
}

function listenToKeys(picture, send) {
  // One handle of each set is a tab stop. A listener on the picture itself would make it one too.
  picture.parentNode.addEventListener("focusin", ({ target }) => {
    if (!target.dataset.handle) return;
    target.parentNode.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    target.setAttribute("tabindex", 0);
  });
  picture.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const handle = target.dataset.handle;
    if (!handle || isForNotebook(event)) return;
    const { group, children } = target.parentNode;
    if (key in ARROWS) {
      send({ type: "nudge", handle, by: ARROWS[key].map((d) => d * (event.shiftKey ? 5 : 1)) });
    } else if (key in NEIGHBOURS) {
      const i = [...children].indexOf(target) + NEIGHBOURS[key];
      const next = children[(i + children.length) % children.length];
      next.focus();
      if (group.picked != null) send({ type: "take", handle: next.dataset.handle });
    } else if (key === "Enter" || key === " ") send({ type: "take", handle });
    else if (key === "Delete" || key === "Backspace") send({ type: "remove", handle });
    else if (key === "+" && group.add) send({ type: "add", to: group.name, at: [target.x + 20, target.y - 20] });
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  picture.addEventListener("keyup", ({ key }) => {
    if (key in ARROWS || key === "Enter" || key === " ") send({ type: "release" });
  });
}

// Returns a function that stops the animation.
function listenToControls(root, send) {
  let timer;

  function stop() {
    if (!timer) return;
    timer = void clearInterval(timer);
    root.querySelector("[data-playing]")?.removeAttribute("data-playing");
    send({ type: "release" });
  }
  function play(button, control) {
    const wasPlaying = button.hasAttribute("data-playing");
    stop();
    if (wasPlaying) return;
    const tick = () => (button.isConnected ? send({ type: "tick", control }) : stop());
    button.toggleAttribute("data-playing", true);
    timer = setInterval(tick, 1000 / button.dataset.rate);
    tick();
  }

  root.addEventListener("input", ({ target }) => {
    const control = +target.dataset.control;
    if (target.type === "range") send({ type: "slide", control, position: +target.value });
    else send({ type: "choose", control, position: target.selectedIndex ?? +target.checked });
  });
  root.addEventListener("change", ({ target }) => target.type === "range" && send({ type: "release" }));
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const control = +button.closest("[data-control]")?.dataset.control;
    if (button.dataset.action === "help") {
      button.ariaExpanded = !root.querySelector(".lm-help").toggleAttribute("hidden");
    } else if (button.dataset.action === "reset") {
      stop();
      send({ type: "reset" });
    } else if (button.dataset.rate) play(button, control);
    else send({ type: "choose", control, position: +button.value });
  });
  return stop;
}

function render({ model, el }) {
  const root = el.appendChild(document.createElement("div"));
  root.className = "lmteach-explorer";
  root.innerHTML = model.get("shell");

  let values;
  const line = connect(model, root, (reply) => {
    if (reply.stop) stop();
    show(reply.parts);
  });
  function show(parts) {
    paint(root, parts);
    values = parts.values ?? values;
    paintValues(root, values, line.idle());
    root.toggleAttribute("data-waiting", !line.idle());
  }

  const picture = root.querySelector(".lm-picture");
  listenToPointer(picture, line.send);
  listenToKeys(picture, line.send);
  const stop = listenToControls(root, line.send);
  const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting || stop());
  watcher.observe(root);
  const guardKeys = (event) =>
    root.contains(event.target) &&
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForNotebook(event));
  window.addEventListener("keydown", guardKeys, true);

  show(model.get("opening"));
  line.send({ type: "open" });
  return () => {
    stop();
    watcher.disconnect();
    window.removeEventListener("keydown", guardKeys, true);
    line.close();
  };
}

export default { render };
