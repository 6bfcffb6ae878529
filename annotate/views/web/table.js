// SPDX-License-Identifier: GPL-2.0-or-later
// The sortable tables of lines, loops and functions.

import { valueCells } from "./cells.js";
import { bar, button, byId, fill, make, swatch } from "./dom.js";
import { grouped, matcher } from "./format.js";
import { code } from "./highlight.js";
import { VALUES, currentScope, fullName, lineText, placeText, profile } from "./profile.js";
import { placeLink } from "./source.js";
import { go, state } from "./state.js";

/** @import { Row, Scope, Table } from "./profile.js" */
/** @typedef {(one: Row, other: Row) => number} Order */

const ROWS_AT_A_TIME = 200;
const NATURAL = new Intl.Collator("en", { numeric: true });

/** @type {Record<string, (row: Row) => string>} */
const TEXT_COLUMNS = {
  function: (row) => profile.frames[row[0]]?.name ?? "",
  place: (row) => placeText(row[1], row[2]) || row[5],
};

/**
 * The state's `sort` is a column's name, after a minus where its natural order is reversed.
 * @param {Table} table
 */
function sorting(table) {
  const asked = state.sort.replace(/^-/, "");
  const text = Object.hasOwn(TEXT_COLUMNS, asked) ? TEXT_COLUMNS[asked] : undefined;
  const column = table.columns.findIndex(({ name }) => name === asked);
  const at = Math.max(0, column);
  const reversed = state.sort.startsWith("-");
  /** @type {Order} */
  const natural = text
    ? (one, other) => NATURAL.compare(text(one), text(other))
    : (one, other) => Math.abs(other[VALUES][at]) - Math.abs(one[VALUES][at]);
  /** @type {Order} */
  const order = reversed ? (one, other) => natural(other, one) : natural;
  const name = text ? asked : table.columns[at].name;
  const asTree = table.nested && !text && at === 0 && !reversed;
  return { name, order, reversed, asTree, rising: reversed !== Boolean(text) };
}

/**
 * @param {string} name
 * @param {string} className
 * @param {ReturnType<typeof sorting>} sorted
 */
function headerCell(name, className, sorted) {
  const active = name === sorted.name;
  const sort = active && !sorted.reversed ? `-${name}` : name;
  const cell = make(
    "th",
    className,
    button(name, "", () => go({ sort })),
  );
  if (active) cell.ariaSort = sorted.rising ? "ascending" : "descending";
  return cell;
}

/** @param {import("./profile.js").Frame} frame */
function functionLink(frame) {
  const link = button(frame.name, "link", () => go({ view: "flame", search: fullName(frame) }));
  link.title = `${fullName(frame)}\n${frame.about}`;
  return [swatch(frame.paint), link];
}

/**
 * @param {Row} row
 * @param {boolean} withSource
 * @param {boolean} indented
 */
function placeCells([frameIndex, file, line, last, depth, standIn], withSource, indented) {
  const frame = profile.frames[frameIndex];
  const name = make(
    "td",
    withSource ? "function" : "function rest",
    ...(frame ? functionLink(frame) : []),
  );
  const link = file < 0 ? make("span", "quiet", standIn) : placeLink(file, line, last);
  const place = make("td", "place", link);
  if (indented && depth) {
    link.prepend("└ ");
    link.style.marginLeft = `${depth - 1}ch`;
  }
  return withSource ? [name, place, make("td", "rest", code(lineText(file, line)))] : [name, place];
}

/**
 * @param {Scope} scope
 * @param {Table} table
 * @param {Row[]} rows
 * @param {boolean} withSource
 */
function showRows(scope, table, rows, withSource) {
  const sorted = sorting(table);
  const largest = rows.reduce((most, row) => Math.max(most, Math.abs(row[VALUES][0])), 0);
  const waiting = sorted.asTree ? [...rows] : [...rows].sort(sorted.order);
  const indented = sorted.asTree && rows.length === table.rows.length;
  const body = make("tbody", "");
  const more = button("", "more", () => {
    for (const row of waiting.splice(0, ROWS_AT_A_TIME)) {
      const values = valueCells(row[VALUES], table.columns, scope);
      values[0].append(bar(row[VALUES][0] / (largest || 1)));
      body.append(make("tr", "", ...values, ...placeCells(row, withSource, indented)));
    }
    more.textContent = `Show more (${grouped(waiting.length)} left)`;
    more.hidden = waiting.length === 0;
  });
  const headers = [
    ...table.columns.map(({ name }) => headerCell(name, "number", sorted)),
    ...Object.keys(TEXT_COLUMNS).map((name) => headerCell(name, "", sorted)),
    withSource && make("th", "", "source"),
  ];
  const head = make("thead", "", make("tr", "", ...headers));
  const empty = rows.length === 0 && make("p", "empty", "Nothing to list.");
  fill(byId("table"), [make("table", "", head, body), empty, more]);
  more.click();
}

/**
 * @param {"lines" | "loops" | "functions"} name
 * @returns {import("./main.js").View}
 */
export function tableView(name) {
  return {
    render() {
      const scope = currentScope();
      const table = scope[name] ?? scope.lines;
      const withSource = name !== "functions";
      const matches = matcher(state.search);
      const rows = table.rows.filter(
        ([frame, file, line, , , standIn]) =>
          (frame >= 0 &&
            (matches(profile.frames[frame].name) || matches(fullName(profile.frames[frame])))) ||
          matches(placeText(file, line) || standIn) ||
          (withSource && matches(lineText(file, line))),
      );
      showRows(scope, table, rows, withSource);
      const found = `${grouped(rows.length)} of ${grouped(table.rows.length)} rows`;
      return { found: state.search && found, note: table.note };
    },
  };
}
