// SPDX-License-Identifier: GPL-2.0-or-later
// Annotated source, with the list of files beside it.

import { valueCells } from "./cells.js";
import { button, byId, fill, make } from "./dom.js";
import { grouped, matcher, percent, signed } from "./format.js";
import { code } from "./highlight.js";
import { EXTRAS, VALUES, briefCost, currentScope, profile } from "./profile.js";
import { wasLine } from "./rows.js";
import { go, state } from "./state.js";

/** @import { Row, Scope } from "./profile.js" */
/** @typedef {{file: number, cost: number, lines: Map<number, Row>}} CostlyFile */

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
    file.lines.set(row[2], row);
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
  const element = button(make("bdi", "", name), "", () =>
    go({ file: `${file}`, line: "", scroll: "" }),
  );
  element.id = `file-${file}`;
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
  const hottest = Math.max(1, ...[...lines.values()].map((row) => Math.abs(row[VALUES][0])));
  let previous = 0;
  return Object.entries(profile.files[file].text).map(([number, text]) => {
    const values = lines.get(Number(number))?.[VALUES];
    const was = lines.get(Number(number))?.[EXTRAS]?.was;
    const cells = valueCells(values ?? [], columns, scope);
    const row = make(
      "tr",
      "",
      ...cells,
      make("td", "line", number),
      make("td", "text", code(text), was !== undefined && wasLine(was)),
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

/**
 * @param {Scope} scope
 * @returns {{found: string, note: string, start?: HTMLElement}} with the row to start at
 */
function showSource(scope) {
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
  byId(`file-${shown.file}`).scrollIntoView({ block: "nearest" });

  const found = rows.filter((row) => row.classList.contains("found"));
  const line = state.line || `${shown.lines.keys().next().value}`;
  const target = rows.find((row) => row.dataset.line === line);
  if (state.line) target?.classList.add("target");
  return {
    found: state.search && `${grouped(found.length)} lines`,
    note: `${profile.files[shown.file].note} ${scope.lines.note}`,
    start: state.line ? target : (found[0] ?? target),
  };
}

/** @type {ReturnType<typeof showSource> & {scope?: Scope, asked?: string}} */
let sourceOnShow = { found: "", note: "" };

function scrollToStart() {
  const listing = byId("listing");
  listing.scrollTop = 0;
  sourceOnShow.start?.scrollIntoView({ block: "center" });
  listing.scrollLeft = 0;
}

/** @type {import("./main.js").View} */
export const sourceView = {
  render() {
    const scope = currentScope();
    const asked = `${state.file} ${state.line} ${state.search}`;
    const isFresh = scope !== sourceOnShow.scope || asked !== sourceOnShow.asked;
    if (isFresh) sourceOnShow = { ...showSource(scope), scope, asked };
    return { ...sourceOnShow, isFresh };
  },
  scroller: { element: byId("listing"), home: scrollToStart },
  searchMoves: true,
};
