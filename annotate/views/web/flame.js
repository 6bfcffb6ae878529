// SPDX-License-Identifier: GPL-2.0-or-later
// The flame graph's tab: the graph, and under it the hot lines of the selected frame.

import { bar, byId, fill, make } from "./dom.js";
import { percent, signed } from "./format.js";
import { Graph, frameHeading } from "./graph.js";
import { code } from "./highlight.js";
import { VALUES, briefCost, currentScope, fullName, lineText, profile } from "./profile.js";
import { placeLink } from "./source.js";
import { state } from "./state.js";
import { Tree } from "./tree.js";

/** @import { Scope, TreeData } from "./profile.js" */
/** @import { TreeNode } from "./tree.js" */
/** @typedef {{file: number, line: number, cost: number}} HotLine */

const HOT_LINES = 12;

const flameGraph = new Graph(byId("graph"));
/** @type {Map<TreeData, Tree>} */
const laidOut = new Map();
/** @type {TreeNode | undefined} */
let detailed;

/**
 * @param {Scope} scope
 * @param {TreeNode} [node] keeps the lines of its function only
 * @returns {HotLine[]}
 */
function linesFromTable(scope, node) {
  return scope.lines.rows
    .filter(
      (row) =>
        row[VALUES][0] !== 0 &&
        row[1] >= 0 &&
        (!node || fullName(profile.frames[row[0]]) === fullName(node.frame)),
    )
    .slice(0, HOT_LINES)
    .map((row) => ({ file: row[1], line: row[2], cost: row[VALUES][0] }));
}

/** @param {number[]} triples */
function linesFromTriples(triples) {
  return Array.from({ length: triples.length / 3 }, (_, index) => {
    const [file, line, cost] = triples.slice(3 * index);
    return { file, line, cost };
  });
}

/**
 * @param {HotLine[]} lines
 * @param {Scope} scope
 */
function hotLineTable(lines, scope) {
  const largest = Math.max(...lines.map(({ cost }) => Math.abs(cost)));
  /** @param {number} cost */
  const figure = (cost) =>
    scope.before === undefined
      ? percent(cost, scope.total)
      : signed(cost, (size) => briefCost(size, scope));
  const rows = lines.map(({ file, line, cost }) =>
    make(
      "tr",
      "",
      make("td", "number", figure(cost)),
      make("td", "", bar(cost / largest)),
      make("td", "place", placeLink(file, line)),
      make("td", "rest", code(lineText(file, line))),
    ),
  );
  return make("table", "", ...rows);
}

/**
 * The title of a frame's lines, and what to say if it has none.
 * @param {Scope} scope
 * @param {TreeNode} node
 */
function wordsForLines(scope, node) {
  if (scope.before !== undefined) return ["Changed lines", "None of your lines changed here."];
  const none = "No source lines are known here. They need a build with -g.";
  if (node.parent)
    return [`Hot lines on this path${state.inverted ? "" : ", calls included"}`, none];
  return [scope.lines.columns[0].name === "own" ? "Your hottest lines" : "Hottest lines", none];
}

/**
 * @param {Scope} scope
 * @param {Tree} tree
 * @param {TreeNode} node
 */
function showDetails(scope, tree, node) {
  const triples = node.parent && tree.data.lines?.[node.id];
  const lines = triples ? linesFromTriples(triples) : linesFromTable(scope, node.parent && node);
  const [title, none] = wordsForLines(scope, node);
  fill(byId("frame"), [...frameHeading(node.frame), ...flameGraph.costsOf(node)]);
  fill(byId("hot-lines"), [
    make("h2", "", title),
    lines.length ? hotLineTable(lines, scope) : make("p", "quiet", none),
  ]);
}

/** @type {import("./main.js").View} */
export const flameView = {
  render() {
    const scope = currentScope();
    const data = state.inverted ? scope.inverted : scope.topDown;
    const tree = laidOut.get(data) ?? new Tree(data);
    laidOut.set(data, tree);
    flameGraph.show(tree, scope, scope.functions);
    const node = flameGraph.chart.selected ?? tree.nodes[0];
    if (node !== detailed) showDetails(scope, tree, node);
    detailed = node;
    return { found: flameGraph.found, note: data.note };
  },
  key: (key) => flameGraph.key(key),
};
