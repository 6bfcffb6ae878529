// SPDX-License-Identifier: GPL-2.0-or-later
// A table's rows as elements, a few at a time, and the links that lead from them.

import { valueCells } from "./cells.js";
import { bar, button, make, swatch } from "./dom.js";
import { grouped } from "./format.js";
import { code } from "./highlight.js";
import {
  EXTRAS,
  VALUES,
  fullName,
  lineText,
  listedColumns,
  placeText,
  profile,
} from "./profile.js";
import { TAB_START, go } from "./state.js";

/** @import { Row, Scope, Table } from "./profile.js" */

const ROWS_AT_A_TIME = 200;

/**
 * @param {number} called a function's frame
 * @param {string} [label]
 */
export function functionLink(called, label = profile.frames[called].name) {
  const frame = profile.frames[called];
  const link = button(label, "link", () =>
    go({ ...TAB_START, view: "function", function: `${called}` }),
  );
  link.title = `${fullName(frame)}\n${frame.about}`;
  return link;
}

/**
 * @param {number} called a function's frame, or -1
 * @param {boolean} isBrief other columns need the room
 * @param {string} [remark]
 */
export function functionCell(called, isBrief, remark) {
  const cell = make("td", isBrief ? "function" : "function rest");
  if (called >= 0) cell.append(swatch(profile.frames[called].paint), functionLink(called));
  if (remark) cell.append(make("em", "remark", remark));
  return cell;
}

/**
 * @param {Row} row
 * @param {boolean} [indented]
 */
export function placeCell([, file, line, last, depth, standIn], indented = false) {
  const text = placeText(file, line, last) || standIn;
  const label = make("bdi", "", text);
  const link =
    profile.files[file]?.text[line] === undefined
      ? make("span", "quiet", label)
      : button(label, "link", () =>
          go({ ...TAB_START, view: "source", file: `${file}`, line: `${line}` }),
        );
  link.title = text;
  const cell = make("td", "place", indented && depth > 0 && "└ ", link);
  if (indented && depth) cell.style.textIndent = `${depth - 1}ch`;
  return cell;
}

/** @param {string} text what an edited line was in the base */
export function wasLine(text) {
  return make("div", "was", make("em", "remark", "was: "), code(text));
}

/** @param {Row} row */
export function sourceCell(row) {
  const [, file, line] = row;
  const was = row[EXTRAS]?.was;
  return make(
    "td",
    "source rest",
    Boolean(profile.files[file]?.ofBase) && make("em", "remark", "gone: "),
    file >= 0 && !line ? make("span", "quiet", "(at no known line)") : code(lineText(file, line)),
    was !== undefined && wasLine(was),
  );
}

/**
 * @typedef {object} Layout
 * @property {string[]} names of the columns after the values
 * @property {(row: Row) => HTMLElement[]} cells for those columns
 * @property {(name: string, className: string) => HTMLElement} [header]
 * @property {number} [first] how many rows to start with
 */

export class RowTable {
  shown = 0;
  body = make("tbody", "");
  more = button("", "more", () => {
    const next = this.shown;
    this.showMore();
    this.body.rows[next].querySelector("button")?.focus({ preventScroll: true });
  });

  /**
   * @param {Scope} scope
   * @param {Table} table
   * @param {Row[]} rows those of the table to list, in order
   * @param {Layout} layout
   */
  constructor(scope, table, rows, layout) {
    const { names, header = (name, className) => make("th", className, name) } = layout;
    this.scope = scope;
    this.rows = rows;
    this.cells = layout.cells;
    this.columns = listedColumns(table);
    this.largest = rows.reduce((most, row) => Math.max(most, Math.abs(row[VALUES][0])), 0);
    const headers = [
      ...this.columns.map(({ name }) => header(name, "number")),
      ...names.map((name) => header(name, `of-${name}`)),
    ];
    const head = make("thead", "", make("tr", "", ...headers));
    this.element = make("div", "rows", make("table", "", head, this.body), this.more);
    this.element.style.setProperty("--values", `${this.columns.length}`);
    this.showMore(layout.first);
  }

  /** @returns {boolean} whether any was left to show */
  showMore(count = ROWS_AT_A_TIME) {
    const rows = this.rows.slice(this.shown, this.shown + count);
    for (const row of rows) {
      const values = valueCells(row[VALUES], this.columns, this.scope);
      values[0].append(bar(row[VALUES][0] / (this.largest || 1)));
      this.body.append(make("tr", "", ...values, ...this.cells(row)));
    }
    this.shown += rows.length;
    this.more.textContent = `Show more (${grouped(this.rows.length - this.shown)} left)`;
    this.more.hidden = this.shown === this.rows.length;
    return rows.length > 0;
  }
}
