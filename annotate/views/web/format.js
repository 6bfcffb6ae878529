// SPDX-License-Identifier: GPL-2.0-or-later
// Numbers and names as text, for the page and the SVG alike.

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/** @param {number} count */
export function grouped(count) {
  return GROUPED.format(count);
}

/** @param {number} count */
export function compact(count) {
  return COMPACT.format(count).replace("B", "G").replace("K", "k");
}

/**
 * One decimal, as C's printf gives it: a number that lies just half-way goes to the even digit.
 * @param {number} number
 */
export function tenths(number) {
  return (number % 1 === 0.25 ? number - 0.05 : number).toFixed(1);
}

/**
 * As the terminal has it. A share that is not nothing never reads as zero.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const share = whole > 0 ? (100 * part) / whole : 0;
  return share > 0 && share < 0.05 ? "<0.1%" : `${tenths(share)}%`;
}

/**
 * A change as a share of what came before. As in the terminal, a small one keeps two digits.
 * @param {number} change
 * @param {number} whole
 */
export function signedShare(change, whole) {
  if (change && !whole) return "new";
  return signed(change, (size) => {
    const share = size && (100 * size) / whole;
    return `${share > 0 && share < 1 ? share.toFixed(1 - Math.floor(Math.log10(share))) : tenths(share)}%`;
  });
}

/**
 * @param {number} before
 * @param {number} after
 */
export function changeText(before, after) {
  if (before === after) return "unchanged";
  return after ? signedShare(after - before, before) : "removed";
}

/** @param {number} microseconds */
export function duration(microseconds) {
  if (microseconds < 1e3) return `${Math.round(microseconds)} µs`;
  if (microseconds < 1e6) return `${Number((microseconds / 1e3).toPrecision(3))} ms`;
  return `${Number((microseconds / 1e6).toFixed(2))} s`;
}

/**
 * @param {number} change
 * @param {(size: number) => string} format
 */
export function signed(change, format) {
  return (change > 0 ? "+" : change < 0 ? "−" : "") + format(Math.abs(change));
}

/**
 * A name in at most `room` characters, or nothing where too little would show. Its leading
 * namespaces go first, and then its end. svg.c has the same rule.
 * @param {string} name
 * @param {number} room
 * @returns {string}
 */
export function clipped(name, room) {
  if (name.length <= room) return name;
  if (room < 3) return "";
  const bare = name.replace(/^\w+::(?=[^{])/, "");
  if (bare !== name) return clipped(bare, room);
  return `${[...name].slice(0, Math.floor(room) - 1).join("")}…`;
}

/**
 * Names such as `operator[]` or `f(int*)` are not meant as patterns, so a query matches as plain
 * text too.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
export function matcher(query) {
  const plain = query.toLowerCase();
  let pattern = /[^\s\S]/;
  try {
    pattern = new RegExp(query, "i");
    if (pattern.test("")) pattern = /[^\s\S]/;
  } catch {
    // Not a regular expression: the plain text is all there is to match.
  }
  return (text) => text.toLowerCase().includes(plain) || pattern.test(text);
}
