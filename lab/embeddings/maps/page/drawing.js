// The picture. Two models' typos get a pane each, and both panes look through one camera.

const canvas = byId("map");
const pen = canvas.getContext("2d");
const camera = {x: 0, y: 0, zoom: 1};  // the place in the middle of a pane, and its enlargement
const MOST_ZOOM = 400;
const MOST_STRETCH = 2;  // of one axis, to fill a pane
const PANE_TITLE = 56;  // pixels
let panes = [];
let theme = {};
let drawnLabels = [];  // the text and the box of each

const range = values => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
const [west, east] = range(data.x);
const [south, north] = range(data.y);
const WHOLE_MAP = {x: (west + east) / 2, y: (south + north) / 2, zoom: 1};
const extent = {x: Math.max(east - west, 0.5), y: Math.max(north - south, 0.5)};

function fitPanes() {
  const {clientWidth, clientHeight} = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  const models = data.typos ? data.typos.models : [null];
  const width = clientWidth / models.length;
  const top = data.typos ? PANE_TITLE : 0;
  const height = clientHeight - top;
  const filled = points.length < 200 ? 0.76 : 0.95;  // A few points need room for their labels.
  const fitX = filled * width / extent.x;
  const fitY = filled * height / extent.y;
  const scale = {x: Math.min(fitX, MOST_STRETCH * fitY), y: Math.min(fitY, MOST_STRETCH * fitX)};
  panes = models.map((model, i) => ({model, left: i * width, top, width, height, scale}));
}

const screenX = (pane, x) => pane.left + pane.width / 2 + (x - camera.x) * pane.scale.x * camera.zoom;
const screenY = (pane, y) => pane.top + pane.height / 2 - (y - camera.y) * pane.scale.y * camera.zoom;
const onScreen = (pane, point) => [screenX(pane, data.x[point]), screenY(pane, data.y[point])];
const isInside = (pane, x, y) =>
  x >= pane.left && x <= pane.left + pane.width && y >= pane.top && y <= pane.top + pane.height;
const colorOf = point => state.coloring.legend[state.coloring.entries[point]].color;

let isDrawAsked = false;
function redraw() {
  if (!isDrawAsked) requestAnimationFrame(draw);
  isDrawAsked = true;
}

function draw() {
  isDrawAsked = false;
  drawnLabels = [];
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.lineJoin = pen.lineCap = "round";
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const pane of panes) {
    if (pane.model) drawPaneTitle(pane);
    pen.save();
    pen.beginPath();
    pen.rect(pane.left, pane.top, pane.width, pane.height);
    pen.clip();
    drawPane(pane);
    pen.restore();
  }
  if (state.outline) drawOutline();
}

function drawPane(pane) {
  const visible = points.filter(point => isInside(pane, ...onScreen(pane, point)));
  const room = Math.sqrt(pane.width * pane.height / points.length);  // pixels between points, if they were even
  const radius = points.length <= 60 ? 5.5 : clamp(Math.min(0.23 * room, 3) * camera.zoom ** 0.55, 0.8, 5.5);
  const isDimmed = pane.model || state.focus !== null || state.selected.size > 0;
  drawGlow(pane, isDimmed ? 0.3 : 1);
  drawDots(pane, visible, radius, pane.model ? 0.14 : isDimmed ? 0.3 : 0.85);
  drawDots(pane, visible.filter(point => state.selected.has(point)), radius + 0.8, 1);
  if (pane.model) drawTypos(pane);
  else if (state.focus !== null) drawNeighbors(pane, Math.max(radius + 1, 4));
  if (state.hovered !== null) drawMark(onScreen(pane, state.hovered), radius + 2.5, colorOf(state.hovered), theme.ink);
  drawLabels(pane, visible, radius, isDimmed);
}

/** A haze in the points' colors, thicker where they crowd. It is painted small, once, and blurs as it is enlarged. */
let glow = {};
function drawGlow(pane, strength) {
  const size = 160;
  const span = {x: 1.2 * extent.x, y: 1.2 * extent.y};
  const corner = {x: WHOLE_MAP.x - span.x / 2, y: WHOLE_MAP.y + span.y / 2};
  if (glow.coloring !== state.coloring) {
    const [sharp, image] = [0, 1].map(() => Object.assign(document.createElement("canvas"), {width: size, height: size}));
    const brush = sharp.getContext("2d");
    const step = Math.ceil(points.length / 5000);
    brush.globalAlpha = 0.06;
    for (let point = 0; point < points.length; point += step) {
      brush.fillStyle = colorOf(point);
      brush.beginPath();
      brush.arc(size * (data.x[point] - corner.x) / span.x, size * (corner.y - data.y[point]) / span.y, 3.5, 0, 7);
      brush.fill();
    }
    Object.assign(image.getContext("2d"), {filter: "blur(2px)"}).drawImage(sharp, 0, 0);
    glow = {coloring: state.coloring, image};
  }
  pen.globalAlpha = strength * (theme.isDark ? 0.5 : 0.36) / camera.zoom;
  const [width, height] = [span.x * pane.scale.x * camera.zoom, span.y * pane.scale.y * camera.zoom];
  if (camera.zoom < 8) pen.drawImage(glow.image, screenX(pane, corner.x), screenY(pane, corner.y), width, height);
  pen.globalAlpha = 1;
}

/** The gray rest lies under the colors. The others come in a mixed order, so that no color hides another. */
function drawDots(pane, chosen, radius, opacity) {
  const {legend, entries} = state.coloring;
  const LAYERS = 8;
  const paths = Array.from({length: LAYERS + 1}, () => legend.map(() => new Path2D()));
  for (const point of chosen) {
    const [x, y] = onScreen(pane, point);
    const path = paths[legend[entries[point]].isRest ? 0 : 1 + point % LAYERS][entries[point]];
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
  }
  paths.forEach((layer, depth) => layer.forEach((path, entry) => {
    pen.globalAlpha = depth === 0 ? opacity / 2 : opacity;
    pen.fillStyle = legend[entry].color;
    pen.fill(path);
  }));
  pen.globalAlpha = 1;
}

function drawMark([x, y], radius, fill, rim = theme.stage) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, {fillStyle: fill, strokeStyle: rim, lineWidth: 1.4});
  pen.fill();
  pen.stroke();
}

function drawLine([x0, y0], [x1, y1], color, opacity, bend = 0) {
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.quadraticCurveTo((x0 + x1) / 2 + bend * (y1 - y0), (y0 + y1) / 2 - bend * (x1 - x0), x1, y1);
  Object.assign(pen, {strokeStyle: color, lineWidth: 1.2, globalAlpha: opacity});
  pen.stroke();
  pen.globalAlpha = 1;
}

/** The neighbors in the model, wherever the picture has put them. */
function drawNeighbors(pane, radius) {
  const center = onScreen(pane, state.focus);
  const neighbors = data.neighbors[state.focus];
  for (const point of neighbors) drawLine(center, onScreen(pane, point), theme.ink, 0.35);
  for (const point of neighbors) drawMark(onScreen(pane, point), radius, colorOf(point), theme.ink);
  drawMark(center, radius + 3, theme.accent, theme.ink);
}

function drawTypos(pane) {
  const {nearest} = pane.model;
  const {meant} = data.typos;
  const typos = visibleTypos().filter(typo => nearest[typo] >= 0);
  const isFew = typos.length < 20;
  for (const color of [theme.faint, theme.onWord, theme.astray]) {
    for (const typo of typos.filter(typo => typoColor(pane.model, typo) === color)) {
      const [landed, word] = [onScreen(pane, nearest[typo]), onScreen(pane, meant[typo])];
      const isFaint = color === theme.faint && !isFew;
      if (color !== theme.onWord) drawLine(landed, word, color, isFaint ? 0.22 : 0.9, 0.12);
      if (color !== theme.onWord && !isFaint) drawMark(word, isFew ? 4 : 2.2, theme.stage, color);
      drawMark(landed, isFew ? 6 : isFaint ? 2.4 : 3.8, color);
    }
  }
}

/** What both models miss is gray, so that their difference stands out. */
function typoColor(model, typo) {
  const lands = each => each.nearest[typo] === data.typos.meant[typo];
  return lands(model) ? theme.onWord : data.typos.models.some(lands) ? theme.astray : theme.faint;
}

function drawPaneTitle({model, left, width, top, height}) {
  Object.assign(pen, {font: font(16, 650), fillStyle: theme.ink});
  pen.fillText(shown(model.name, 40), left + width / 2, 17, width - 16);
  const hasVectors = model.nearest.some(point => point >= 0);
  Object.assign(pen, {font: font(14, 600), fillStyle: hasVectors ? theme.onWord : theme.astray});
  const share = `${model.percent} of ${count(model.nearest.length)} typos land on their word`;
  const result = hasVectors ? share : "has no vector for a typo";
  pen.fillText(result, left + width / 2, 36, width - 16);
  pen.fillStyle = theme.line;
  pen.fillRect(left + 0.2 * width, 48, 0.6 * width, 5);
  pen.fillStyle = theme.onWord;
  pen.fillRect(left + 0.2 * width, 48, 0.6 * width * model.share, 5);
  if (left > 0) drawLine([left, 0], [left, top + height], theme.line, 1);
}

function drawOutline() {
  pen.beginPath();
  for (const corner of state.outline) pen.lineTo(...corner);
  pen.closePath();
  Object.assign(pen, {strokeStyle: theme.accent, fillStyle: theme.accent + "22", lineWidth: 1.5});
  pen.fill();
  pen.stroke();
}

const font = (size, weight) => `${weight} ${size}px system-ui, sans-serif`;

/** What is lit is named first, then clusters, topics and single points, for as long as there is room. */
function drawLabels(pane, visible, radius, isDimmed) {
  const nameOf = point => shown(data.labels[point], data.noun === "words" ? 24 : 34);
  const beside = (point, text, style) => drawLabel(pane, [text], ...onScreen(pane, point), style, radius + 5);
  const strong = {size: 15, weight: 700, color: theme.ink};
  if (pane.model) {
    const typos = visibleTypos();
    for (const typo of typos.length < 20 || camera.zoom > 3 ? typos : []) {
      const [nearest, meant] = [pane.model.nearest[typo], data.typos.meant[typo]];
      const color = typoColor(pane.model, typo);
      if (nearest >= 0) beside(nearest, shown(data.typos.spellings[typo], 24), {size: 13, weight: 650, color});
      beside(meant, nameOf(meant), {...strong, size: 13});
    }
  } else if (state.focus !== null) {
    beside(state.focus, nameOf(state.focus), strong);
    for (const point of data.neighbors[state.focus]) beside(point, nameOf(point), {...strong, size: 13, weight: 600});
  }

  const hasRoomForAll = visible.length <= 60;
  const named = (region, lines, style) => drawLabel(pane, lines, screenX(pane, region.x), screenY(pane, region.y), style);
  const wordsIn = region => region.name.split(", ").map(word => shown(word, 18));
  if (camera.zoom < 2.5 && !hasRoomForAll) {
    const isByCluster = state.coloring === data.colorings[0] && !pane.model;
    for (const cluster of data.clusters) {
      const color = isByCluster ? mixed(cluster.color, theme.ink, theme.isDark ? 0.68 : 0.5) : pane.model ? theme.faint : theme.ink;
      const style = {size: pane.model ? 12 : 15, weight: pane.model ? 600 : 700, color, margin: 5};
      const [top, bottom] = [screenY(pane, cluster.top), screenY(pane, cluster.bottom)];
      const lines = wordsIn(cluster).slice(0, pane.model ? 1 : 2);
      const wouldHideIt = bottom - top < 45 && points.length < 3000;  // A small map has room beside a cluster.
      if (!wouldHideIt) named(cluster, lines, style);
      else drawLabel(pane, lines, screenX(pane, cluster.x), (top + bottom) / 2, style, (bottom - top) / 2 + 6);
    }
  }
  if (camera.zoom >= 1.5 && visible.length > 600 && !pane.model) {
    const style = {size: 13, weight: 650, color: isDimmed ? theme.faint : theme.ink, margin: 7};
    for (const topic of data.topics) named(topic, [wordsIn(topic).join(", ")], style);
  }
  if (visible.length <= 1500 && (camera.zoom >= 1.5 || points.length <= 300)) {
    const chosenFirst = [...visible.filter(p => state.selected.has(p)), ...visible.filter(p => !state.selected.has(p))];
    const style = {size: 12, weight: 400, color: isDimmed || !hasRoomForAll ? theme.faint : theme.ink, margin: 4};
    for (const point of chosenFirst.slice(0, 500)) beside(point, nameOf(point), style);
  }
}

/** At (x, y), or `gap` away from it. A label that would touch another, or the pane's edge, is left out. */
function drawLabel(pane, lines, x, y, {size, weight, color, margin = 1}, gap = 0) {
  if (!isInside(pane, x, y)) return;
  const text = lines.join(" ");
  if (gap && drawnLabels.some(other => other.text === text && other.x === x && other.y === y)) return;
  pen.font = font(size, weight);
  const lineHeight = 1.15 * size;
  const halfWidth = Math.max(...lines.map(line => pen.measureText(line).width)) / 2;
  const halfHeight = lines.length * lineHeight / 2;
  const [across, up] = gap ? [halfWidth + gap, halfHeight + gap - 2] : [halfWidth / 2, lineHeight];
  const shifts = [[0, -up], [0, up], [across, 0], [-across, 0]];
  for (const [dx, dy] of gap ? shifts : [[0, 0], ...shifts]) {
    const box = {left: x + dx - halfWidth, right: x + dx + halfWidth, top: y + dy - halfHeight, bottom: y + dy + halfHeight};
    const touches = other => box.left - margin < other.right && box.right + margin > other.left
      && box.top - margin < other.bottom && box.bottom + margin > other.top;
    if (!isInside(pane, box.left, box.top) || !isInside(pane, box.right, box.bottom) || drawnLabels.some(touches)) continue;
    drawnLabels.push({text, x, y, ...box});
    Object.assign(pen, {fillStyle: color, strokeStyle: theme.stage + "dd", lineWidth: size / 3.5});
    const middle = i => box.top + (i + 0.5) * lineHeight;
    lines.forEach((line, i) => pen.strokeText(line, x + dx, middle(i)));
    lines.forEach((line, i) => pen.fillText(line, x + dx, middle(i)));
    return;
  }
}

/** Two colors like `#0072b2`, with `share` of the second. */
function mixed(first, second, share) {
  const part = (color, at) => parseInt(color.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map(at => (1 - share) * part(first, at) + share * part(second, at))})`;
}

let flight = 0;
/** Moves the camera smoothly. Any other move of it ends the flight. */
function flyTo(target) {
  const start = {...camera};
  const began = performance.now();
  const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 450;
  const step = () => {
    const done = Math.min(1, (performance.now() - began) / duration);
    const eased = done * done * (3 - 2 * done);
    const between = (from, to) => from + (to - from) * eased;
    camera.x = between(start.x, target.x);
    camera.y = between(start.y, target.y);
    camera.zoom = 1 / between(1 / start.zoom, 1 / target.zoom);
    draw();
    flight = done < 1 ? requestAnimationFrame(step) : 0;
  };
  cancelAnimationFrame(flight);
  flight = requestAnimationFrame(step);
}

/** Shows these points, and some of what lies around them. */
function flyToPoints(chosen) {
  const [left, right] = range(chosen.map(point => data.x[point]));
  const [bottom, top] = range(chosen.map(point => data.y[point]));
  const fitting = 0.6 * Math.min(extent.x / (right - left), extent.y / (top - bottom));
  const zoom = clamp(fitting, 1, points.length <= 60 ? 1 : 30);
  flyTo(zoom < 1.2 ? WHOLE_MAP : {x: (left + right) / 2, y: (bottom + top) / 2, zoom});
}
