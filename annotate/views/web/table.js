// SPDX-License-Identifier: GPL-2.0-or-later
// The sortable tables of lines, loops and functions.

import { button, byId, fill, make } from "./dom.js";
import { grouped, matcher } from "./format.js";
import { VALUES, currentScope, fullName, lineText, placeText, profile } from "./profile.js";
import { RowTable, functionCell, placeCell, sourceCell } from "./rows.js";
import { go, state } from "./state.js";

/** @import { Row, Scope, Table } from "./profile.js" */
/** @typedef {(one: Row, other: Row) => number} Order */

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
  if (name === "source") return make("th", className, name);
  const control = button(name, "", () => go({ sort, scroll: "" }));
  control.id = `sort-${name.replaceAll(" ", "-")}`;
  const cell = make("th", className, control);
  if (active) cell.ariaSort = sorted.rising ? "ascending" : "descending";
  return cell;
}

/**
 * @param {Table} table
 * @param {boolean} withSource
 */
function filteredRows(table, withSource) {
  const matches = matcher(state.search);
  return table.rows.filter(
    ([frame, file, line, , , standIn]) =>
      (frame >= 0 &&
        (matches(profile.frames[frame].name) || matches(fullName(profile.frames[frame])))) ||
      matches(placeText(file, line) || standIn) ||
      (withSource && matches(lineText(file, line))),
  );
}

/**
 * @param {Scope} scope
 * @param {Table} table
 * @param {boolean} withSource
 */
function showRows(scope, table, withSource) {
  const sorted = sorting(table);
  const rows = filteredRows(table, withSource);
  if (!sorted.asTree) rows.sort(sorted.order);
  const indented = sorted.asTree && rows.length === table.rows.length;
  const listed = new RowTable(scope, table, rows, {
    names: [...Object.keys(TEXT_COLUMNS), ...(withSource ? ["source"] : [])],
    header: (name, className) => headerCell(name, className, sorted),
    cells: (row) => [
      functionCell(row[0], withSource),
      placeCell(row, indented),
      ...(withSource ? [sourceCell(row)] : []),
    ],
  });
  fill(byId("table"), [listed.element, !rows.length && make("p", "empty", "Nothing to list.")]);
  return listed;
}

/** @type {{table: Table, asked: string, listed: RowTable} | undefined} */
let tableOnShow;

/** @param {number} top */
function extendTable(top) {
  const element = byId("table");
  while (element.scrollHeight - element.clientHeight < top && tableOnShow?.listed.showMore());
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
      const asked = `${state.sort}\n${state.search}`;
      const isFresh = table !== tableOnShow?.table || asked !== tableOnShow.asked;
      if (isFresh || !tableOnShow) {
        tableOnShow = { table, asked, listed: showRows(scope, table, name !== "functions") };
      }
      const found = `${grouped(tableOnShow.listed.rows.length)} of ${grouped(table.rows.length)} rows`;
      const note = `${table.footnote ?? ""} ${table.note}`;
      return { found: state.search && found, note, isFresh };
    },
    scroller: { element: byId("table"), extend: extendTable },
    searchMoves: true,
  };
}
