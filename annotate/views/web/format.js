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
 * As C's printf gives it: a number that lies just half-way goes to the even digit.
 * @param {number} number
 * @param {number} decimals
 */
function fixed(number, decimals) {
  const isTie = (number * 2 ** (decimals + 1)) % 2 === 1;
  const goesDown = isTie && Math.floor(number * 10 ** decimals) % 2 === 0;
  return (goesDown ? number - 10 ** -decimals / 2 : number).toFixed(decimals);
}

/**
 * Three digits, by the rule of util/number.c.
 * @param {number} number
 */
export function abbreviated(number) {
  let scale = 0;
  for (; number >= 999.5 && scale < 6; scale++) number /= 1000;
  if (!scale) return fixed(number, Number(number < 99.95 && number % 1 !== 0));
  return fixed(number, Number(number < 9.995) + Number(number < 99.95)) + " kMGTPE"[scale];
}

/**
 * As the terminal has it. A share that is not nothing never reads as zero.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const share = whole > 0 ? (100 * part) / whole : 0;
  return share > 0 && share < 0.05 ? "<0.1%" : `${fixed(share, 1)}%`;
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
    return `${fixed(share, share > 0 && share < 1 ? 1 - Math.floor(Math.log10(share)) : 1)}%`;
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
