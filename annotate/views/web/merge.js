// SPDX-License-Identifier: GPL-2.0-or-later
// Trees that are made from another by merging its nodes: with library frames folded, and of one
// function over all its calls.
//
// Each source node is added to one node of the result, where its costs are summed with those of
// the same function under the same parent. Folding `main > sort > partition > less` and
// `main > sort > insert > less`, where only `main` and `less` are yours, gives `main > sort > less`:
// the self costs of `partition` and `insert` become that of `sort`, and the two `less` are one.
//
// What the source left out stays left out, and may belong to any node below the one that holds it.

import { calledFrame, isLibrary, profile } from "./profile.js";

/** @import { TreeData } from "./profile.js" */
/** @import { Tree, TreeNode } from "./tree.js" */

class MergedNode {
  total = 0;
  self = 0;
  before = 0;
  after = 0;
  /** Whether frames below it were folded into it. */
  absorbs = false;
  /** How many source nodes it stands for. */
  parts = 0;
  /** @type {number[]} */
  lines = [];
  /** @type {Map<number, MergedNode>} */
  children = new Map();

  /** @param {number} frame */
  constructor(frame) {
    this.frame = frame;
  }

  /** @param {number} frame */
  child(frame) {
    const called = calledFrame(frame);
    const child = this.children.get(called) ?? new MergedNode(frame);
    if (child.frame !== frame) child.frame = called;
    this.children.set(called, child);
    return child;
  }

  /**
   * @param {TreeData} data
   * @param {number} id
   */
  addWidth(data, id) {
    this.total += data.total[id];
    this.before += data.before?.[id] ?? 0;
    this.after += data.after?.[id] ?? 0;
    this.parts++;
    return this;
  }

  /**
   * @param {TreeData} data
   * @param {number} id
   */
  add(data, id) {
    this.self += data.self[id];
    this.lines.push(...(data.lines?.[id] ?? []));
    return this.addWidth(data, id);
  }
}

/**
 * @param {MergedNode} root
 * @param {TreeData} source
 * @returns {TreeData}
 */
function mergedData(root, source) {
  /** @type {MergedNode[]} */
  const nodes = [];
  const depth = [];
  const waiting = [{ node: root, row: 0 }];
  for (let next; (next = waiting.pop());) {
    nodes.push(next.node);
    depth.push(next.row);
    const children = [...next.node.children.values()].sort((one, other) => other.total - one.total);
    for (const node of children.reverse()) waiting.push({ node, row: next.row + 1 });
  }
  return {
    ...source,
    depth,
    frame: nodes.map((node) => node.frame),
    total: nodes.map((node) => node.total),
    self: nodes.map((node) => node.self),
    lines: source.lines && nodes.map((node) => node.lines),
    before: source.before && nodes.map((node) => node.before),
    after: source.after && nodes.map((node) => node.after),
    absorbs: nodes.map((node) => node.absorbs),
    merges: nodes.map((node) => Boolean(source.merges) || node.absorbs || node.parts > 1),
  };
}

/**
 * Keeps the first of each run of library frames.
 * @param {Tree} tree
 */
export function withLibrariesFolded({ data, nodes }) {
  const targets = [new MergedNode(data.frame[0]).add(data, 0)];
  for (const { id, frame, parent } of nodes) {
    if (!parent) continue;
    const above = targets[parent.id];
    if (isLibrary(frame) && isLibrary(profile.frames[above.frame])) {
      above.self += data.self[id];
      above.absorbs = true;
      targets[id] = above;
    } else {
      targets[id] = above.child(data.frame[id]).add(data, id);
    }
  }
  return mergedData(targets[0], data);
}

/**
 * A function and what it calls, or else its callers. A recursive call lies inside the outermost.
 * @param {Tree} tree top-down
 * @param {number} called the function's frame
 * @param {boolean} ofCallers
 * @returns {TreeData}
 */
export function mergedOverCalls({ data, nodes }, called, ofCallers) {
  const root = new MergedNode(called);
  /** @type {(MergedNode | undefined)[]} */
  const targets = [];
  for (const { id, parent } of nodes) {
    const above = parent && targets[parent.id];
    if (above) {
      targets[id] = ofCallers ? above : above.child(data.frame[id]).add(data, id);
    } else if (calledFrame(data.frame[id]) === called) {
      targets[id] = ofCallers ? root.addWidth(data, id) : root.add(data, id);
      if (ofCallers) addCallers(root, data, nodes[id]);
    }
  }
  const merged = mergedData(root, data);
  return { ...merged, ofCallers, whole: data.total[0], merges: merged.depth.map(() => true) };
}

/**
 * @param {MergedNode} root
 * @param {TreeData} data
 * @param {TreeNode} call
 */
function addCallers(root, data, call) {
  let target = root;
  for (let caller = call.parent; caller?.parent; caller = caller.parent) {
    target = target.child(data.frame[caller.id]).addWidth(data, call.id);
  }
  target.self += data.total[call.id];
}
