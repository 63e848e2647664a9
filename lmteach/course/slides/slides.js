// Moves through the slides, and fits each to the screen.
const SMALLEST = 0.7; // a slide that would have to shrink further scrolls instead
const PICTURE = 370; // pixels, the least to which a picture is squeezed
const stage = document.getElementById("stage");
const all = (root, selector) => [...root.querySelectorAll(selector)];
const slides = all(stage, ".slide").filter((slide) => slide.querySelector(".cell"));
const steps = (slide) => all(slide, ".fragment, .lmteach-step, .jp-RenderedMarkdown details");
let index = Math.min(Math.max(parseInt(location.hash.slice(1)) || 1, 1), slides.length) - 1;
let revealed = 0;

// ipywidgets gives a widget two seconds to arrive, and typesetting a whole deck can keep a slow
// laptop busy for longer. So the page places its own widgets, and waits for them.
all(stage, "[data-widget]").forEach(async (place) => {
  const manager = () => window.jupyterapp?.widgetManager;
  const id = place.dataset.widget;
  while (!manager()?.has_model(id)) await new Promise((wake) => setTimeout(wake, 100));
  const { luminoWidget } = await manager().create_view(await manager().get_model(id));
  place.replaceChildren();
  luminoWidget.constructor.attach(luminoWidget, place);
});

function fit(slide) {
  if (slide.querySelector(":active")) return; // never move a picture under the hand
  const sheet = slide.firstElementChild;
  // Pictures give up room before the text does.
  const pictures = all(slide, ".lm-picture, .jp-OutputArea-output > img");
  sheet.style.removeProperty("--picture");
  const excess = (sheet.offsetHeight - slide.clientHeight + 1) / pictures.length;
  const tallest = Math.max(...pictures.map((picture) => picture.clientHeight));
  if (tallest > 0 && excess > 0) sheet.style.setProperty("--picture", `${Math.max(tallest - excess, PICTURE)}px`);
  const tall = Math.min(slide.clientHeight / sheet.offsetHeight, 1);
  const wide = Math.min(sheet.offsetWidth / sheet.scrollWidth, 1);
  const scale = Math.min(tall < SMALLEST ? 0.8 : tall, wide);
  const left = (sheet.offsetWidth - scale * sheet.scrollWidth) / 2;
  sheet.style.transform = `translateX(${left}px) scale(${scale})`;
  Object.assign(slide.dataset, { scale, scrolls: tall < SMALLEST });
}

function draw() {
  slides.forEach((slide, i) => {
    slide.inert = i !== index;
    slide.classList.toggle("current", i === index);
  });
  steps(slides[index]).forEach((step, i) => {
    const waiting = i >= revealed;
    if (!step.matches(".jp-RenderedMarkdown details")) step.classList.toggle("waiting", waiting);
    else if (step.waiting !== waiting) Object.assign(step, { waiting, open: !waiting });
  });
  fit(slides[index]);
  const titles = "h1, h2, h3[id^=Exercise]";
  const heading = slides.slice(0, index + 1).flatMap((slide) => all(slide, titles)).at(-1);
  document.getElementById("section").textContent = heading?.innerText ?? "";
  document.getElementById("position").textContent = `${index + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${index + 1}`);
}

function go(to, finished = false) {
  if (!slides[to]) return;
  [index, revealed] = [to, finished ? steps(slides[to]).length : 0];
  slides[index].scrollTop = 0;
  draw();
}

// Scroll down towards whatever is revealed but lies below the screen. False if nothing does.
function scrollOn() {
  const slide = slides[index];
  const { bottom, height } = slide.getBoundingClientRect();
  const waiting = slide.querySelector(".waiting")?.getBoundingClientRect().top;
  const below = (waiting ?? slide.firstElementChild.getBoundingClientRect().bottom) - bottom;
  const before = slide.scrollTop;
  if (below > 2) slide.scrollTop += Math.min(below / height, 0.8) * slide.clientHeight;
  return slide.scrollTop > before;
}

function next() {
  if (scrollOn()) return;
  if (revealed >= steps(slides[index]).length) return go(index + 1);
  revealed += 1;
  draw();
  scrollOn();
}

function back() {
  if (revealed === 0) return go(index - 1, true);
  revealed -= 1;
  slides[index].scrollTop = 0;
  draw();
  while (revealed > 0 && scrollOn());
}

const toggle = (name) => () => document.body.classList.toggle(name);
const fullScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});
const forward = (event) => (event.shiftKey ? go(index + 1) : next());
const backward = (event) => (event.shiftKey ? go(index - 1) : back());
const actions = {
  arrowright: forward, arrowdown: forward, pagedown: forward, " ": forward,
  arrowleft: backward, arrowup: backward, pageup: backward,
  home: () => go(0), end: () => go(slides.length - 1, true),
  c: toggle("show-code"), b: toggle("blank"), ".": toggle("blank"), "?": toggle("keys"),
  f: fullScreen, f5: fullScreen,
};

let started = false;
addEventListener("keydown", (event) => {
  const action = actions[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  // A focused control keeps its own keys, but never the clicker's.
  const control = event.target.closest("[data-handle], button, input, select, textarea, summary");
  if (control && !event.key.startsWith("Page")) return;
  control?.blur();
  event.preventDefault();
  event.stopPropagation();
  if (!started) fullScreen(); // a browser allows it only on a key or a click
  started = true;
  action(event);
}, true);

// After a drag or a click, the arrow keys go back to the slides.
const release = () => setTimeout(() => {
  if (!document.activeElement.matches("select, textarea, input[type=text]")) document.activeElement.blur();
  fit(slides[index]);
});
addEventListener("pointerup", release, true);
addEventListener("change", (event) => event.target.matches("select") && event.target.blur(), true);

function resize() {
  stage.style.scale = Math.min(innerWidth / 1280, innerHeight / 720);
}
addEventListener("resize", resize);
addEventListener("hashchange", () => go(parseInt(location.hash.slice(1)) - 1));
resize();

// Outputs and mathematics arrive after the page does.
const growth = new ResizeObserver(() => requestAnimationFrame(draw));
slides.forEach((slide) => growth.observe(slide.firstElementChild));
draw();
