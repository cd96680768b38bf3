// Finding a label by its spelling. Each typed word may be misspelled, cut short, or joined to the next one.

const wordsOf = text => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().match(WORD) ?? [];

/** Each word of the labels, and each two neighbors joined, as `bluray` -> the points that have it. */
let pointsOfWord = null;
const labelWords = [];

function indexLabels() {
  if (pointsOfWord) return;
  pointsOfWord = new Map();
  data.labels.forEach((label, point) => {
    const words = wordsOf(label);
    const joined = words.slice(1).map((word, i) => words[i] + word);
    labelWords.push(words);
    for (const word of new Set([...words, ...joined])) {
      if (!pointsOfWord.has(word)) pointsOfWord.set(word, []);
      pointsOfWord.get(word).push(point);
    }
  });
}

/** Insertions, deletions, replacements and swaps of two letters; or Infinity, if there are more than `most`. */
function editDistance(typed, word, most) {
  if (Math.abs(typed.length - word.length) > most) return Infinity;
  let beforeLast = [];
  let last = [];
  for (let j = 0; j <= word.length; j++) last.push(j);
  for (let i = 1; i <= typed.length; i++) {
    const row = [i];
    for (let j = 1; j <= word.length; j++) {
      const replacing = last[j - 1] + (typed[i - 1] === word[j - 1] ? 0 : 1);
      const isSwap = i > 1 && j > 1 && typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1];
      row.push(Math.min(last[j] + 1, row[j - 1] + 1, replacing, isSwap ? beforeLast[j - 2] + 1 : Infinity));
    }
    if (Math.min(...row) > most) return Infinity;
    [beforeLast, last] = [last, row];
  }
  return last[word.length] > most ? Infinity : last[word.length];
}

/** From 1 for the same word, down to 0 for no match. */
function likeness(typed, word) {
  if (word === typed) return 1;
  if (word.startsWith(typed)) return 0.6 + 0.3 * typed.length / word.length;
  if (/[^\0-\u0dff]/.test(typed) && word.includes(typed)) return 0.6;  // Chinese and Thai have no spaces.
  const edits = editDistance(typed, word, typed.length < 3 ? 0 : typed.length < 6 ? 1 : 2);
  const sameStart = word[0] === typed[0] ? 0.02 : 0;
  return Math.max(0, 0.9 - edits / Math.max(typed.length, word.length) + sameStart);
}

/** The points that match the most of the typed words, the best first. Of equals, the earlier is the more frequent. */
function search(text) {
  indexLabels();
  const typedWords = wordsOf(text).slice(0, 12);
  const scores = new Float32Array(points.length);
  for (const typed of typedWords) {
    const best = new Float32Array(points.length);
    for (const [word, having] of pointsOfWord) {
      const score = likeness(typed, word);
      if (score > 0) for (const point of having) best[point] = Math.max(best[point], score);
    }
    best.forEach((score, point) => scores[point] += score);
  }
  for (const point of pointsOfWord.get(typedWords.join("")) ?? []) scores[point] = typedWords.length;

  const isExact = point => data.labels[point].toLowerCase() === text.trim().toLowerCase();
  const highest = scores.reduce((a, b) => Math.max(a, b));
  const found = points.filter(point => isExact(point) || (highest > 0 && scores[point] > highest - 0.15));
  const order = (a, b) => scores[b] - scores[a] || labelWords[a].length - labelWords[b].length || a - b;
  return found.sort((a, b) => isExact(b) - isExact(a) || order(a, b));
}
