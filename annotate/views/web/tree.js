// SPDX-License-Identifier: GPL-2.0-or-later
// A call tree laid out as the boxes of a flame graph.

import { withLibrariesFolded } from "./merge.js";
import { isYours, profile } from "./profile.js";

/** @import { Frame, TreeData } from "./profile.js" */
/** @import { Box, Row } from "./painter.js" */

/**
 * @typedef {object} Links
 * @property {number} id its index in the tree's columns
 * @property {Frame} frame
 * @property {TreeNode | undefined} parent
 * @property {number} filled where its last child ends
 *
 * @typedef {Box & Links} TreeNode
 */

/**
 * look.c has the same rule.
 * @param {number} before
 * @param {number} after
 */
function changePaint(before, after) {
  if (before === after) return "same";
  if (before === 0 || after === 0) return before ? "removed" : "added";
  const change = (100 * Math.abs(after - before)) / Math.max(before, after);
  if (change < 0.1) return "same";
  return `${after > before ? "more" : "less"}${Number(change >= 5) + Number(change >= 25)}`;
}

export class Tree {
  /** @type {TreeNode[]} */
  nodes = [];
  /** @type {Row<TreeNode>[]} */
  rows = [];
  /** @type {Tree | undefined} */
  #folded;

  /** @param {TreeData} data */
  constructor(data) {
    this.data = data;
    const { before, after } = data;
    data.depth.forEach((row, id) => {
      const parent = this.rows[row - 1]?.boxes.at(-1);
      const start = parent?.filled ?? 0;
      const end = start + data.total[id];
      const frame = profile.frames[data.frame[id]];
      const paint = before && after ? changePaint(before[id], after[id]) : frame.paint;
      const label = data.absorbs?.[id] ? `${frame.name} …` : frame.name;
      const node = { id, frame, parent, row, start, end, filled: start, paint, label };
      if (parent) parent.filled = end;
      (this.rows[row] ??= { boxes: [] }).boxes.push(node);
      this.nodes.push(node);
    });
  }

  /** The same with its library frames folded. */
  folded() {
    return (this.#folded ??= new Tree(withLibrariesFolded(this)));
  }

  /** Where the widest path enters your code, below a runtime's long start. Else 0. */
  firstRowOfYours() {
    const firsts = this.rows.map((row) => row.boxes[0]);
    return firsts.find((node) => node.start === 0 && isYours(node.frame))?.row ?? 0;
  }

  /**
   * The cost of the callees that are not in the tree.
   * @param {TreeNode} node
   */
  leftOut(node) {
    return node.end - node.filled - this.data.self[node.id];
  }

  /**
   * Whether a merged node may lack calls that were too small to draw.
   * @param {TreeNode} node
   */
  mayBeLarger(node) {
    for (let above = node.parent; above; above = above.parent) {
      if (this.data.merges?.[above.id] && this.leftOut(above) > 0) return true;
    }
    return false;
  }

  /** @param {Set<Frame> | undefined} wanted */
  markMatches(wanted) {
    for (const row of this.rows) {
      row.matches = wanted && row.boxes.filter((node) => wanted.has(node.frame));
    }
  }

  /**
   * Measures the stacks that hold a wanted frame. `unknown` was left out, and might match too.
   * @param {Set<Frame>} wanted
   */
  measure(wanted) {
    let [before, matched, unknown, counted] = [0, 0, 0, 0];
    for (const node of this.nodes) {
      if (node.start < counted) continue;
      if (wanted.has(node.frame)) {
        before += this.data.before?.[node.id] ?? 0;
        matched += (this.data.after ?? this.data.total)[node.id];
        counted = node.end;
      } else {
        unknown += Math.max(0, this.leftOut(node));
      }
    }
    return { before, matched, unknown };
  }

  /**
   * @param {TreeNode} node
   * @param {string} key an arrow key
   * @returns {TreeNode | undefined}
   */
  neighbour(node, key) {
    if (key === "ArrowUp") return node.parent;
    if (key === "ArrowDown") {
      const next = this.nodes[node.id + 1];
      return next?.parent === node ? next : undefined;
    }
    const { boxes } = this.rows[node.row];
    return boxes[boxes.indexOf(node) + (key === "ArrowLeft" ? -1 : 1)];
  }
}

/** @type {Map<TreeData, Tree>} */
const laidOut = new Map();

/**
 * One of the page's own trees, laid out once.
 * @param {TreeData} data
 */
export function treeOf(data) {
  const tree = laidOut.get(data) ?? new Tree(data);
  laidOut.set(data, tree);
  return tree;
}
