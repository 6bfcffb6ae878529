// SPDX-License-Identifier: GPL-2.0-or-later
// The flame graph's tab: the graph, and under it the hot lines of the selected frame.

import { byId, fill, make } from "./dom.js";
import { Graph, frameHeading } from "./graph.js";
import { VALUES, calledFrame, currentScope, isYours, profile } from "./profile.js";
import { RowTable, functionLink, placeCell, sourceCell } from "./rows.js";
import { state } from "./state.js";
import { treeOf } from "./tree.js";

/** @import { Row, Scope, Table } from "./profile.js" */
/** @import { Tree, TreeNode } from "./tree.js" */
/** @typedef {{title: string, rows: Row[], none: string}} HotLines */

const HOT_LINES = 12;
const NO_LINES = "No source lines are known here. They need a build with -g.";

const flameGraph = new Graph(byId("graph"));
/** @type {TreeNode | undefined} */
let detailed;

/** @param {Table} lines */
function costlyRows(lines) {
  return lines.rows.filter((row) => row[VALUES][0] !== 0);
}

/**
 * @param {Tree} tree
 * @param {TreeNode} node
 * @returns {HotLines}
 */
function linesOnPath({ data }, node) {
  const triples = data.lines?.[node.id] ?? [];
  /** @type {Map<string, Row>} */
  const byPlace = new Map();
  let listed = 0;
  for (let at = 0; at < triples.length; at += 3) {
    const [file, line, cost] = triples.slice(at, at + 3);
    const row = byPlace.get(`${file}:${line}`) ?? [-1, file, line, 0, 0, "", [0]];
    row[VALUES][0] += cost;
    listed += cost;
    byPlace.set(`${file}:${line}`, row);
  }
  const isPartial = data.merges?.[node.id] && listed < data.total[node.id];
  return {
    title: `Hot lines on this path${state.inverted ? "" : ", calls included"}${isPartial ? " (at least)" : ""}`,
    rows: [...byPlace.values()].sort((one, other) => other[VALUES][0] - one[VALUES][0]),
    none: NO_LINES,
  };
}

/**
 * The nearest frames of your code through which a frame is reached. A library's cost is theirs.
 * @param {Tree} tree
 * @param {TreeNode} node
 * @returns {TreeNode[]}
 */
function ownersOf(tree, node) {
  if (!state.inverted) {
    let above = node;
    while (above.parent && !isYours(above.frame)) above = above.parent;
    return above.parent ? [above] : [];
  }
  for (let inner = node; inner.parent; inner = inner.parent) {
    if (isYours(inner.frame)) return [inner];
  }
  const owners = [];
  for (let id = node.id + 1; tree.nodes[id]?.row > node.row; id++) {
    const caller = tree.nodes[id];
    if (isYours(caller.frame) && caller.start >= (owners.at(-1)?.end ?? 0)) owners.push(caller);
  }
  return owners;
}

/**
 * @param {Scope} scope
 * @param {Tree} tree
 * @param {TreeNode} node
 * @returns {HotLines}
 */
function changedLines(scope, tree, node) {
  const owners = isYours(node.frame) ? [node] : ownersOf(tree, node);
  const called = new Set(owners.map(({ id }) => calledFrame(tree.data.frame[id])));
  const names = [...called].map((frame) => profile.frames[frame].name).join(", ");
  const rows = costlyRows(scope.lines).filter((row) => called.has(row[0]));
  if (!names) {
    return { title: "Changed lines", rows, none: "No frame of your code is on this path." };
  }
  const how = owners[0] === node ? "" : `, through which ${node.frame.name} is called`;
  return { title: `Changed lines of ${names}${how}`, rows, none: `No line of ${names} changed.` };
}

/**
 * @param {Scope} scope
 * @returns {HotLines}
 */
function linesOfAll({ before, lines }) {
  const rows = costlyRows(lines);
  if (before !== undefined) {
    return { title: "Changed lines", rows, none: "None of your lines changed." };
  }
  const title = lines.columns[0].name === "own" ? "Your hottest lines" : "Hottest lines";
  return { title, rows, none: "Nothing to list." };
}

/**
 * @param {Scope} scope
 * @param {Tree} tree
 * @param {TreeNode} node
 */
function showDetails(scope, tree, node) {
  const { title, rows, none } = !node.parent
    ? linesOfAll(scope)
    : scope.before === undefined
      ? linesOnPath(tree, node)
      : changedLines(scope, tree, node);
  const table = { ...scope.lines, columns: scope.lines.columns.slice(0, 1) };
  const listed = new RowTable(scope, table, rows.slice(0, HOT_LINES), {
    names: ["place", "source"],
    cells: (row) => [placeCell(row), sourceCell(row)],
  });
  const called = calledFrame(tree.data.frame[node.id]);
  fill(byId("frame"), [
    ...frameHeading(node.frame),
    ...flameGraph.costsOf(node),
    called > 0 && functionLink(called, "All its callers, calls and lines"),
  ]);
  fill(byId("hot-lines"), [
    make("h2", "", title),
    rows.length ? listed.element : make("p", "quiet", none),
  ]);
  for (const pane of [byId("details"), ...byId("details").children]) pane.scrollTop = 0;
}

/** @type {import("./main.js").View} */
export const flameView = {
  render() {
    const scope = currentScope();
    const data = state.inverted ? scope.inverted : scope.topDown;
    const previous = flameGraph.tree;
    flameGraph.show(treeOf(data), scope, scope.functions);
    const tree = /** @type {Tree} */ (flameGraph.tree);
    const node = flameGraph.chart.selected ?? tree.nodes[0];
    if (node !== detailed) showDetails(scope, tree, node);
    detailed = node;
    return { found: flameGraph.found, note: data.note, isFresh: tree !== previous };
  },
  key: (key) => flameGraph.key(key),
  scroller: { element: byId("graph"), home: () => flameGraph.scrollHome() },
};
