// What the page knows, and what the reader has chosen. A point is an index into `data.labels`.

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const points = data.labels.map((_, point) => point);
const rowsOfPoint = points.map(() => []);
data.pointOfRow.forEach((point, row) => rowsOfPoint[point].push(row));

const state = {
  coloring: data.colorings[0],
  focus: null,  // the point whose neighbors are lit
  typo: null,  // the typo that is followed in both models
  selected: new Set(),  // by the lasso, the legend or a search
  hovered: null,
  outline: null,  // the corners of the lasso that is being drawn
};

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*/gu;
const hiddenWords = new Set(data.hidden);

/** A text for the screen: offensive words are starred out, and no mark of direction can turn its neighbors around. */
function shown(text, longest = Infinity) {
  const starred = word => hiddenWords.has(word.toLowerCase()) ? word[0].padEnd(word.length, "*") : word;
  const letters = [...text.replace(/\p{Bidi_Control}/gu, "").replace(WORD, starred)];
  return letters.length > longest ? letters.slice(0, longest - 1).join("").trimEnd() + "…" : letters.join("");
}

const count = number => number.toLocaleString("en-US");
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The typos that have a line or a dot: the chosen one, or those of the chosen words, or else the first few. */
function visibleTypos() {
  if (state.typo !== null) return [state.typo];
  const all = data.typos.meant.map((_, typo) => typo);
  const words = state.focus === null ? state.selected : new Set([state.focus]);
  return words.size ? all.filter(typo => words.has(data.typos.meant[typo])) : all.slice(0, data.typos.drawn);
}

/** As the lab's other CSV files: a cell that a spreadsheet would run as a formula gets an apostrophe. */
function asCsv(rows) {
  const quoted = cell => {
    const text = String(cell);
    const isFormula = /^'*[=+\-@\t\r\n]/.test(text) && !/^-[$€£]?[\d.,]*\d([eE][+-]?\d+)?\s?[%$€£]?$/.test(text);
    return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
  };
  return "\ufeff" + rows.map(row => row.map(quoted).join(",") + "\r\n").join("");
}
