// SPDX-License-Identifier: GPL-2.0-or-later
// One function's tab: its figures, callers, callees and lines, and a flame graph of all its calls.

import { byId, fill, make } from "./dom.js";
import { changeText, grouped, percent } from "./format.js";
import { Graph, frameHeading } from "./graph.js";
import { mergedOverCalls } from "./merge.js";
import {
  EXTRAS,
  VALUES,
  bareCost,
  currentScope,
  exactCost,
  figuresOf,
  profile,
} from "./profile.js";
import { RowTable, functionCell, placeCell, sourceCell } from "./rows.js";
import { state } from "./state.js";
import { Tree, treeOf } from "./tree.js";

/** @import { Row, Scope, Table } from "./profile.js" */
/** @typedef {Record<string, number>} Figures */

const FIRST_ROWS = 8;

const functionGraph = new Graph(byId("function-graph"));
/** @type {{scope?: Scope, called?: number, inverted?: string, tree?: Tree, note?: string}} */
let onShow = {};

/** The frame of the function that the state names, or 0. */
export function chosenFunction() {
  const index = Number(state.function);
  return profile.frames[index] && !profile.frames[index].called ? index : 0;
}

/**
 * @param {Figures} figures
 * @param {Scope} scope
 */
function figureLines(figures, scope) {
  /** @type {(figure: string, words: string) => HTMLElement} */
  const line = (figure, words) => make("span", "", make("b", "", figure), ` ${words}`);
  /** @param {number} cost */
  const text = (cost) => exactCost(cost, scope);
  if (scope.before !== undefined) {
    /** @type {(name: string, before: number, after: number) => HTMLElement} */
    const change = (name, before, after) =>
      line(changeText(before, after), `${name}: ${bareCost(before, scope)} → ${text(after)}`);
    return [
      change("inclusive", figures["inclusive before"], figures["inclusive after"]),
      change("self", figures.before, figures.after),
    ];
  }
  /** @param {string} name */
  const share = (name) =>
    line(percent(figures[name], scope.total), `${name}: ${text(figures[name])}`);
  const { own, calls } = figures;
  return [
    share("inclusive"),
    share("self"),
    own > 0 && share("own"),
    calls > 0 && line(grouped(calls), calls === 1 ? "call" : "calls"),
  ];
}

/**
 * @param {{title: string, none: string, table: Table, rows: Row[]}} part
 * @param {Scope} scope
 * @param {(row: Row) => number} [other] the frame that a row names
 */
function functionPart({ title, none, table, rows }, scope, other) {
  const ordered = [...rows].sort((a, b) => Math.abs(b[VALUES][0]) - Math.abs(a[VALUES][0]));
  const hasPlaces = rows.some((row) => row[1] >= 0);
  /** @param {Row} row */
  const cells = (row) => [
    ...(other ? [functionCell(other(row), hasPlaces, row[EXTRAS]?.remark)] : []),
    ...(hasPlaces ? [placeCell(row), sourceCell(row)] : []),
  ];
  const names = [...(other ? ["function"] : []), ...(hasPlaces ? ["place", "source"] : [])];
  const listed = new RowTable(scope, table, ordered, { names, cells, first: FIRST_ROWS });
  const missing = table.note ? "None is in this page." : none;
  return make(
    "section",
    "",
    make("h2", "", title),
    rows.length ? listed.element : make("p", "quiet", missing),
    table.note !== "" && make("p", "quiet", `Of all functions, ${table.note}`),
  );
}

/**
 * @param {Scope} scope
 * @param {number} called
 */
function functionParts(scope, called) {
  const { calls, ownCallers } = scope;
  const lines = scope.functionLines ?? scope.lines;
  /** @type {(row: Row) => number} */
  const callee = (row) => row[EXTRAS]?.to ?? 0;
  /** @type {(row: Row) => boolean} */
  const isOwn = (row) => row[0] === called;
  const callers = calls.rows.filter((row) => callee(row) === called);
  const nearest = ownCallers?.rows.filter((row) => callee(row) === called) ?? [];
  const own = lines.rows.filter((row) => isOwn(row) && row[VALUES][0] !== 0);
  const [title, none] =
    scope.before === undefined
      ? ["Hot lines", "No source lines are known here. They need a build with -g."]
      : ["Changed lines", "No line of yours changed in this function."];
  return [
    ownCallers !== undefined &&
      nearest.length > 0 &&
      functionPart(
        { title: "Nearest lines of yours", none: "", table: ownCallers, rows: nearest },
        scope,
        (row) => row[0],
      ),
    functionPart(
      { title: "Called by", none: "It has no callers.", table: calls, rows: callers },
      scope,
      (row) => row[0],
    ),
    functionPart({ title, none, table: lines, rows: own }, scope),
    functionPart(
      {
        title: "Calls to",
        none: "It calls nothing.",
        table: calls,
        rows: calls.rows.filter(isOwn),
      },
      scope,
      callee,
    ),
  ];
}

/**
 * The root has the function's exact cost, though some of its calls may be too small to draw.
 * @param {Scope} scope
 * @param {number} called
 * @param {Figures | undefined} figures
 */
function functionTree(scope, called, figures) {
  const data = mergedOverCalls(treeOf(scope.topDown), called, Boolean(state.inverted));
  const drawn = data.total[0];
  if (figures && data.before && data.after) {
    data.before[0] = figures["inclusive before"];
    data.after[0] = figures["inclusive after"];
    data.total[0] = Math.max(drawn, data.before[0], data.after[0]);
  } else if (figures) {
    data.total[0] = Math.max(drawn, figures.inclusive);
  }
  const rest = data.total[0] - drawn;
  const note =
    rest > 0 && scope.topDown.note
      ? `${percent(rest, data.total[0])} of this function's cost is in calls too small for the ` +
        "page's graph. --focus=FN draws them."
      : scope.topDown.note;
  return { tree: new Tree(data), note };
}

/**
 * @param {Scope} scope
 * @param {number} called
 * @param {Figures | undefined} figures
 */
function showFunction(scope, called, figures) {
  const absent = scope.functions.note
    ? "Its cost here is too small to be in this page. --callers=FN shows it."
    : "It has no cost here.";
  fill(byId("function-heading"), [
    ...frameHeading(profile.frames[called]),
    make("div", "figures", ...(figures ? figureLines(figures, scope) : [absent])),
  ]);
  fill(byId("function-parts"), figures ? functionParts(scope, called) : []);
}

/** @type {import("./main.js").View} */
export const functionView = {
  render() {
    const [scope, called, { inverted }] = [currentScope(), chosenFunction(), state];
    const isFresh = scope !== onShow.scope || called !== onShow.called;
    if (isFresh || inverted !== onShow.inverted) {
      const figures = figuresOf(scope.functions, called);
      if (isFresh) showFunction(scope, called, figures);
      onShow = { scope, called, inverted, ...functionTree(scope, called, figures) };
    }
    byId("function-title").textContent = inverted ? "Its callers" : "All its calls, merged";
    if (onShow.tree) functionGraph.show(onShow.tree, scope);
    return { found: functionGraph.found, note: onShow.note ?? "", isFresh };
  },
  key: (key) => document.activeElement === functionGraph.chart.host && functionGraph.key(key),
  scroller: { element: byId("function-tables") },
};
