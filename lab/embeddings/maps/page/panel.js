// The panel beside the picture: a point's neighbors, a selection, the near-duplicates or the typos.

const LISTED = 200;  // rows of a table in the panel. Its download holds them all.

/** Children that are strings become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const note = text => element("p", {className: "note"}, text);
const subheading = text => element("h3", {}, text);

/** Each row is its cells, and then what a click on it does. */
function table(rows) {
  const isNumber = text => /^[\d.,×%-]{1,9}$/.test(text);
  const cell = text => element("td", {dir: "auto", className: isNumber(text) ? "number" : ""}, shown(text, 120));
  const lines = rows.slice(0, LISTED).map(([cells, choose]) => {
    const actions = choose && {tabIndex: 0, onclick: choose, onkeydown: event => event.key === "Enter" && choose()};
    return element("tr", actions, ...cells.map(cell));
  });
  const rest = rows.length > LISTED ? [note(`The download has all ${count(rows.length)}.`)] : [];
  return element("div", {}, element("table", {}, ...lines), ...rest);
}

function downloadButton(name, makeRows) {
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([asCsv(makeRows())], {type: "text/csv"}));
    element("a", {href, download: `${name}.csv`}).click();
  };
  return element("p", {}, element("button", {onclick}, "Download CSV"));
}

/** Lights up what is `chosen`, and describes it. */
function show(chosen, title, ...parts) {
  Object.assign(state, {focus: null, typo: null, selected: new Set()}, chosen);
  const close = element("button", {className: "close", ariaLabel: "Close", onclick: clear}, "×");
  byId("panel").replaceChildren(close, element("h2", {dir: "auto"}, shown(title, 200)), ...parts);
  Object.assign(byId("panel"), {hidden: !title, scrollTop: 0});
  redraw();
}

function clear() {
  byId("search").value = "";
  show({}, "");
}

const pointRow = (point, ...more) => [[data.labels[point], ...more], () => showPoint(point)];

/** `matches` are those of a search, of which this point is one. */
function showPoint(point, matches = []) {
  const neighbors = data.neighbors[point];
  const rows = rowsOfPoint[point];
  const parts = [note(`In the cluster “${shown(data.clusters[data.cluster[point]].name)}”.`)];
  if (matches.length > 1) {
    const onclick = () => showSelection(matches);
    parts.push(element("p", {}, element("button", {onclick}, `List all ${count(matches.length)} matches`)));
  }
  const typos = data.typos ? data.typos.meant.flatMap((meant, typo) => meant === point ? [typo] : []) : [];
  if (data.typos) parts.push(typos.length ? typoTable(typos) : note("None of the typos is of this word."));
  if (neighbors.length) {
    const kept = Math.round(data.kept[point] * neighbors.length);
    parts.push(
      subheading("Nearest in the model, by cosine"),
      table(neighbors.map((other, i) => pointRow(other, data.cosines[point][i].toFixed(2)))),
      note(`The picture keeps ${kept} of these ${neighbors.length} as its nearest.`),
    );
  }
  if (rows.length > 1) parts.push(subheading(`The first of ${count(rows.length)} rows with this text`));
  parts.push(table(data.columns.map(([name, cells]) => [[name, cells[rows[0]]]])));
  show({focus: point, selected: new Set(data.typos ? [] : matches)}, data.labels[point], ...parts);
  const landed = typos.flatMap(placesOfTypo);
  flyToPoints([point, ...(data.typos ? landed : neighbors)]);
}

function showSelection(chosen) {
  const rowsOfTable = () => {
    const header = ["label", "cluster", "cluster_name", "x", "y", "neighbors_kept", ...data.columns.map(([name]) => name)];
    const rows = chosen.flatMap(point => rowsOfPoint[point].map(row => {
      const cluster = data.cluster[point];
      const own = [data.labels[point], cluster, data.clusters[cluster].name, data.x[point], data.y[point], data.kept[point]];
      return [...own, ...data.columns.map(([, cells]) => cells[row])];
    }));
    return [header, ...rows];
  };
  const repeats = point => rowsOfPoint[point].length > 1 ? `${count(rowsOfPoint[point].length)}×` : "";
  const title = `${count(chosen.length)} of ${count(points.length)} ${data.noun}`;
  const listed = table(chosen.map(point => pointRow(point, repeats(point))));
  const parts = chosen.length ? [downloadButton("selection", rowsOfTable), listed] : [note("The lasso holds no point.")];
  show({selected: new Set(chosen)}, title, ...parts);
}

function showDuplicates() {
  const repeated = points.filter(point => rowsOfPoint[point].length > 1);
  repeated.sort((a, b) => rowsOfPoint[b].length - rowsOfPoint[a].length);
  const pairs = data.nearDuplicates;
  const rowsOfTable = () => [
    ["label", "other", "rows"],
    ...pairs.map(([a, b]) => [data.labels[a], data.labels[b], rowsOfPoint[a].length + rowsOfPoint[b].length]),
    ...repeated.map(point => [data.labels[point], data.labels[point], rowsOfPoint[point].length]),
  ];
  const parts = [note("Neighbors in the model that are spelled almost alike, in any order of their words.")];
  parts.push(pairs.length + repeated.length ? downloadButton("near-duplicates", rowsOfTable) : note("There are none."));
  if (pairs.length) {
    const rows = pairs.map(([a, b]) => [[data.labels[a], data.labels[b]], () => showPoint(a)]);
    parts.push(subheading(`Pairs: ${count(pairs.length)}`), element("div", {className: "pairs"}, table(rows)));
  }
  if (repeated.length) {
    const rows = repeated.map(point => pointRow(point, `${count(rowsOfPoint[point].length)}×`));
    parts.push(subheading(`Repeated texts: ${count(repeated.length)}`), table(rows));
  }
  show({selected: new Set([...repeated, ...pairs.flat()])}, "Near-duplicates", ...parts);
}

const landing = (model, typo) => data.labels[model.nearest[typo]] ?? "no vector";
const placesOfTypo = typo => data.typos.models.map(model => model.nearest[typo]).filter(point => point >= 0);

function typoTable(typos) {
  const {spellings, models} = data.typos;
  const rows = typos.map(typo => [[spellings[typo], ...models.map(model => landing(model, typo))], () => showTypo(typo)]);
  const made = table(rows);
  const header = ["typo", ...models.map(model => model.name)].map(name => element("th", {}, shown(name, 30)));
  made.firstChild.prepend(element("tr", {}, ...header));
  return made;
}

function showTypos() {
  const {spellings, meant, models} = data.typos;
  const typos = spellings.map((_, typo) => typo);
  const rowsOfTable = () => [
    ["model", "misspelling", "correction", "nearest", "rank"],
    ...models.flatMap(model => typos.map(typo => {
      const nearest = data.labels[model.nearest[typo]] ?? "";
      return [model.name, spellings[typo], data.labels[meant[typo]], nearest, model.ranks[typo] || ""];
    })),
  ];
  const about = note("The word that each model puts nearest to a typo.");
  show({}, `${count(typos.length)} typos`, about, downloadButton("typos", rowsOfTable), typoTable(typos));
}

function showTypo(typo) {
  const meant = data.typos.meant[typo];
  const parts = data.typos.models.flatMap(model => {
    const rank = model.ranks[typo];
    const missed = rank > 1 ? ` The word that was meant comes at rank ${count(rank)}.` : "";
    const text = rank ? `It lands on “${shown(landing(model, typo))}”.${missed}` : "It has no vector.";
    return [subheading(shown(model.name)), element("p", {}, text)];
  });
  show({typo}, data.typos.spellings[typo], note(`A typo of “${shown(data.labels[meant])}”.`), ...parts);
  flyToPoints([meant, ...placesOfTypo(typo)]);
}

function showLegend() {
  const {legend, entries} = state.coloring;
  const buttons = legend.map(({name, color}, entry) => {
    const dot = element("i", {});
    dot.style.background = color;
    const onclick = () => showSelection(points.filter(point => entries[point] === entry));
    return element("button", {onclick, title: "List these points"}, dot, shown(name, 40));
  });
  byId("legend").replaceChildren(...buttons);
  byId("legend").hidden = state.coloring === data.colorings[0];  // The picture itself names the clusters.
}
