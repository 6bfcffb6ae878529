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
 * A share that is not nothing never reads as zero.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const share = whole > 0 ? (100 * part) / whole : 0;
  if (share > 0 && share < 0.005) return "<0.01%";
  return `${share.toFixed(share > 0 && share < 1 ? 2 : 1)}%`;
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
