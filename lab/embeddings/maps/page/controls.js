// The mouse, the keys and the buttons; and the start of the page.

const paneAt = x => panes.findLast(pane => x >= pane.left) ?? panes[0];

/** The point within a few pixels, or null. */
function pointAt(x, y, among = points) {
  const pane = paneAt(x);
  let [nearest, least] = [null, 12 ** 2];
  for (const point of among) {
    const squared = (screenX(pane, data.x[point]) - x) ** 2 + (screenY(pane, data.y[point]) - y) ** 2;
    if (squared < least) [nearest, least] = [point, squared];
  }
  return nearest;
}

function typoAt(x, y) {
  if (!data.typos) return undefined;
  const {nearest} = paneAt(x).model;
  const typos = visibleTypos();
  const point = pointAt(x, y, typos.map(typo => nearest[typo]));
  return typos.find(typo => nearest[typo] === point);
}

/** A ray from a place inside an outline crosses it an odd number of times. */
function isWithin([x, y], outline) {
  let isOdd = false;
  outline.forEach(([x0, y0], i) => {
    const [x1, y1] = outline.at(i - 1);
    if (y0 > y !== y1 > y && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0)) isOdd = !isOdd;
  });
  return isOdd;
}

function pan(dx, dy) {
  cancelAnimationFrame(flight);
  camera.x = clamp(camera.x - dx / (panes[0].scale.x * camera.zoom), west, east);
  camera.y = clamp(camera.y + dy / (panes[0].scale.y * camera.zoom), south, north);
  redraw();
}

/** The place under (x, y) stays there. */
function zoomAt(x, y, factor) {
  const pane = paneAt(x);
  const zoom = clamp(camera.zoom * factor, 1, MOST_ZOOM);
  const drift = 1 - zoom / camera.zoom;
  camera.zoom = zoom;
  pan(drift * (x - pane.left - pane.width / 2), drift * (y - pane.top - pane.height / 2));
}

function hover(x, y) {
  const typo = typoAt(x, y);
  const point = typo === undefined ? pointAt(x, y) : paneAt(x).model.nearest[typo];
  if (point !== state.hovered) redraw();
  state.hovered = point;
  const tip = Object.assign(byId("tip"), {hidden: point === null});
  canvas.style.cursor = isLassoOn() ? "crosshair" : point === null ? "" : "pointer";
  if (point === null) return;
  const {legend, entries} = state.coloring;
  const about = typo === undefined
    ? [data.labels[point], `${state.coloring.name}: ${legend[entries[point]].name}`]
    : [data.typos.spellings[typo], `a typo of ${data.labels[data.typos.meant[typo]]}, lands on ${data.labels[point]}`];
  tip.replaceChildren(element("b", {}, shown(about[0], 200)), element("div", {className: "note"}, shown(about[1])));
  tip.style.left = "0";  // so that it has its full width when it is measured
  tip.style.left = `${Math.max(0, Math.min(x + 14, canvas.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${y + 70 > canvas.clientHeight ? y - tip.offsetHeight - 10 : y + 14}px`;
}

const isLassoOn = () => byId("lasso").ariaPressed === "true";
let drag = null;

canvas.onpointerdown = ({offsetX: x, offsetY: y, shiftKey, pointerId}) => {
  canvas.setPointerCapture(pointerId);
  drag = {x, y, distance: 0};
  state.outline = shiftKey || isLassoOn() ? [[x, y]] : null;
};
canvas.onpointermove = ({offsetX: x, offsetY: y}) => {
  if (!drag) return hover(x, y);
  byId("tip").hidden = true;
  if (state.outline) state.outline.push([x, y]);
  else pan(x - drag.x, y - drag.y);
  drag = {x, y, distance: drag.distance + Math.hypot(x - drag.x, y - drag.y)};
  redraw();
};
canvas.onpointerup = ({offsetX: x, offsetY: y}) => {
  if (!drag) return;
  const [outline, isClick] = [state.outline, drag.distance < 5];
  canvas.onpointercancel();
  if (isClick) {
    const [typo, point] = [typoAt(x, y), pointAt(x, y)];
    if (typo !== undefined) showTypo(typo);
    else if (point !== null) showPoint(point);
    else clear();
  } else if (outline) {
    const pane = paneAt(outline[0][0]);
    byId("lasso").ariaPressed = "false";
    const visible = points.filter(point => isInside(pane, ...onScreen(pane, point)));
    showSelection(visible.filter(point => isWithin(onScreen(pane, point), outline)));
  }
};
canvas.onpointercancel = canvas.onpointerleave = () => {
  drag = state.outline = state.hovered = null;
  byId("tip").hidden = true;
  redraw();
};
canvas.addEventListener("wheel", event => {
  if (camera.zoom === 1 && event.deltaY > 0) return;  // The page around the map scrolls instead.
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);  // lines, a pinch, or pixels
  zoomAt(event.offsetX, event.offsetY, Math.exp(-pixels / 400));
}, {passive: false});

function find() {
  const text = byId("search").value.trim();
  if (!text) return show({}, "");
  const typo = data.typos?.spellings.indexOf(text.toLowerCase()) ?? -1;
  if (typo >= 0) return showTypo(typo);
  const matches = search(text);
  if (matches.length) showPoint(matches[0], matches);
  else show({}, "No match", note(`None of the map's ${data.noun} is spelled like “${shown(text, 60)}”.`));
}

let pendingSearch = 0;
byId("search").onfocus = () => setTimeout(indexLabels);
byId("search").oninput = () => {
  clearTimeout(pendingSearch);
  pendingSearch = setTimeout(find, 200);
};
byId("coloring").onchange = ({target}) => {
  state.coloring = data.colorings[target.selectedIndex];
  showLegend();
  redraw();
};
byId("lasso").onclick = () => byId("lasso").ariaPressed = String(!isLassoOn());
byId("duplicates").onclick = showDuplicates;
byId("typos").onclick = showTypos;
byId("zoom-in").onclick = () => flyTo({...camera, zoom: Math.min(2 * camera.zoom, MOST_ZOOM)});
byId("zoom-out").onclick = () => flyTo(camera.zoom > 2 ? {...camera, zoom: camera.zoom / 2} : WHOLE_MAP);
byId("reset").onclick = () => {
  clear();
  flyTo(WHOLE_MAP);
};
byId("theme").onclick = () => setTheme(!theme.isDark);
document.onkeydown = event => event.key === "Escape" && clear();

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  const style = getComputedStyle(document.documentElement);
  const color = name => style.getPropertyValue(`--${name}`).trim();
  theme = {isDark, onWord: color("on-word")};
  for (const name of ["stage", "ink", "faint", "line", "accent", "astray"]) theme[name] = color(name);
  redraw();
}

/** In the app the page takes the background around it, and the theme that goes with that. */
function followTheApp() {
  const {backgroundColor} = parent.getComputedStyle(frameElement.closest(".stApp"));
  const isDark = Number(backgroundColor.match(/\d+/)[0]) < 128;
  document.documentElement.style.setProperty("--page", backgroundColor);
  if (isDark !== theme.isDark) setTheme(isDark);
}

function start() {
  const isInApp = data.inApp;
  document.body.classList.toggle("in-app", isInApp);
  Object.assign(byId("title"), {textContent: shown(data.title), hidden: isInApp});
  const invitation = `Search ${count(points.length)} ${data.noun}, typos allowed`;
  byId("search").placeholder = data.typos ? "Find a word or a typo" : invitation;
  byId("coloring").append(...data.colorings.map(({name}) => element("option", {}, shown(name, 40))));
  byId("typos").hidden = !data.typos;
  byId("duplicates").hidden = byId("color-by").hidden = Boolean(data.typos);
  byId("theme").hidden = isInApp;
  const howToRead = data.typos
    ? `${count(visibleTypos().length)} typos are drawn, each on its nearest word. Green is the word that was meant. `
      + "Otherwise a line leads to it: orange if only this model misses it, and gray if both do."
    : "Scroll to zoom, and click a point for its neighbors.";
  byId("summary").textContent = [howToRead, ...data.summary].map(text => shown(text)).join(" ");
  showLegend();
  setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
  if (isInApp && window.frameElement?.closest(".stApp")) {
    followTheApp();
    setInterval(followTheApp, 500);
  }
  Object.assign(camera, WHOLE_MAP);
  fitPanes();
  new ResizeObserver(() => {
    fitPanes();
    draw();
  }).observe(canvas);
}

start();
