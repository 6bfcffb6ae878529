// SPDX-License-Identifier: GPL-2.0-or-later
// Annotated source, with the list of files beside it.

import { valueCells } from "./cells.js";
import { button, byId, fill, make } from "./dom.js";
import { grouped, matcher, percent, signed } from "./format.js";
import { code } from "./highlight.js";
import { VALUES, briefCost, currentScope, placeText, profile } from "./profile.js";
import { go, state } from "./state.js";

/** @import { Scope } from "./profile.js" */
/** @typedef {{file: number, cost: number, lines: Map<number, number[]>}} CostlyFile */

/**
 * @param {number} file
 * @param {number} line
 * @param {number} [last]
 */
export function placeLink(file, line, last) {
  const text = placeText(file, line, last);
  if (profile.files[file]?.text[line] === undefined) return make("span", "quiet", text);
  return button(text, "link", () => go({ view: "source", file: `${file}`, line: `${line}` }));
}

/**
 * The files that have text, hottest first.
 * @param {Scope} scope
 */
function costlyFiles(scope) {
  /** @type {CostlyFile[]} */
  const files = profile.files.map((_, file) => ({ file, cost: 0, lines: new Map() }));
  for (const row of scope.lines.rows) {
    const file = files[row[1]];
    if (!file) continue;
    file.cost += row[VALUES][0];
    file.lines.set(row[2], row[VALUES]);
  }
  return files
    .filter(({ file }) => Object.keys(profile.files[file].text).length > 0)
    .sort((one, other) => Math.abs(other.cost) - Math.abs(one.cost));
}

/**
 * @param {CostlyFile} costly
 * @param {Scope} scope
 * @param {boolean} current
 */
function fileButton({ file, cost }, scope, current) {
  const { name } = profile.files[file];
  const figure =
    scope.before === undefined
      ? percent(cost, scope.total)
      : signed(cost, (size) => briefCost(size, scope));
  const element = button(make("bdi", "", name), "", () => go({ file: `${file}`, line: "" }));
  element.append(make("span", "quiet", cost ? figure : ""));
  element.title = name;
  element.ariaCurrent = `${current}`;
  return element;
}

/**
 * @param {CostlyFile} costly
 * @param {Scope} scope
 */
function sourceRows({ file, lines }, scope) {
  const { columns } = scope.lines;
  const matches = matcher(state.search);
  const hottest = Math.max(1, ...[...lines.values()].map((values) => Math.abs(values[0])));
  let previous = 0;
  return Object.entries(profile.files[file].text).map(([number, text]) => {
    const values = lines.get(Number(number));
    const cells = valueCells(values ?? [], columns, scope);
    const row = make(
      "tr",
      "",
      ...cells,
      make("td", "line", number),
      make("td", "text", code(text)),
    );
    row.dataset.line = number;
    row.classList.toggle("after-gap", Number(number) > previous + 1);
    row.classList.toggle("found", state.search !== "" && matches(text));
    row.classList.toggle("falling", (values?.[0] ?? 0) < 0);
    if (values) row.style.setProperty("--warmth", `${Math.sqrt(Math.abs(values[0]) / hottest)}`);
    previous = Number(number);
    return row;
  });
}

/** @type {import("./main.js").View} */
export const sourceView = {
  render() {
    const scope = currentScope();
    const files = costlyFiles(scope);
    const shown = files.find(({ file }) => `${file}` === state.file) ?? files[0];
    fill(
      byId("files"),
      files.map((file) => fileButton(file, scope, file === shown)),
    );
    if (!shown) {
      const advice = "No source was found. Build with -g; --source-dir=DIR names where it is.";
      fill(byId("listing"), [make("p", "empty", advice)]);
      return { found: "", note: "" };
    }
    const rows = sourceRows(shown, scope);
    const headers = scope.lines.columns.map(({ name }) => make("th", "number", name));
    const title = make("th", "path", profile.files[shown.file].name);
    const head = make("thead", "", make("tr", "", ...headers, make("th", ""), title));
    const body = make("tbody", "");
    fill(body, rows);
    fill(byId("listing"), [make("table", "", head, body)]);

    const found = rows.filter((row) => row.classList.contains("found"));
    const line = state.line || `${shown.lines.keys().next().value}`;
    const target = rows.find((row) => row.dataset.line === line);
    if (state.line) target?.classList.add("target");
    (state.line ? target : (found[0] ?? target))?.scrollIntoView({ block: "center" });
    byId("listing").scrollLeft = 0;
    const note = profile.files[shown.file].note || scope.lines.note;
    return { found: state.search && `${grouped(found.length)} lines`, note };
  },
};
