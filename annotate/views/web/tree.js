// SPDX-License-Identifier: GPL-2.0-or-later
// A call tree laid out as the boxes of a flame graph.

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

export class Tree {
  /** @type {TreeNode[]} */
  nodes = [];
  /** @type {Row<TreeNode>[]} */
  rows = [];

  /** @param {TreeData} data */
  constructor(data) {
    this.data = data;
    data.depth.forEach((row, id) => {
      const parent = this.rows[row - 1]?.boxes.at(-1);
      const start = parent?.filled ?? 0;
      const end = start + data.total[id];
      const frame = profile.frames[data.frame[id]];
      const paint = data.paint?.[id] ?? frame.paint;
      const node = { id, frame, parent, row, start, end, filled: start, paint, label: frame.name };
      if (parent) parent.filled = end;
      (this.rows[row] ??= { boxes: [] }).boxes.push(node);
      this.nodes.push(node);
    });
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
   * Marks the frames that match, and measures the stacks that hold one.
   * @param {Set<Frame> | undefined} wanted
   * @returns {{matched: number, unknown: number}} `unknown` was left out, and might match too
   */
  search(wanted) {
    for (const row of this.rows) {
      row.matches = wanted && row.boxes.filter((node) => wanted.has(node.frame));
    }
    let [matched, unknown, counted] = [0, 0, 0];
    for (const node of wanted ? this.nodes : []) {
      if (node.start < counted) continue;
      if (wanted?.has(node.frame)) {
        matched += this.data.after?.[node.id] ?? node.end - node.start;
        counted = node.end;
      } else {
        unknown += this.leftOut(node);
      }
    }
    return { matched, unknown };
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
