// SPDX-License-Identifier: GPL-2.0-or-later
// The call tree of a range of the timeline.

/** @import { TreeData } from "./profile.js" */
/** @import { Extent } from "./state.js" */
/** @import { TrackBox } from "./tracks.js" */

/** @typedef {{frame: number, total: number, self: number, children: Map<number, Sum>}} Sum */

/**
 * @param {Sum | undefined} parent
 * @param {number} frame
 * @returns {Sum}
 */
function childSum(parent, frame) {
  const child = parent?.children.get(frame) ?? { frame, total: 0, self: 0, children: new Map() };
  parent?.children.set(frame, child);
  return child;
}

/**
 * Visits a tree in pre-order, the largest child first.
 * @param {Sum} root
 * @param {(path: Sum[]) => void} visit
 */
function walkSums(root, visit) {
  /** @type {Sum[]} */
  const path = [];
  const waiting = [{ sum: root, depth: 0 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    path.length = next.depth;
    path.push(next.sum);
    visit(path);
    const children = [...next.sum.children.values()].sort((a, b) => a.total - b.total);
    for (const sum of children) waiting.push({ sum, depth: path.length });
  }
}

/** @param {Sum} root */
function invertSums(root) {
  const inverted = { ...childSum(undefined, root.frame), total: root.total };
  walkSums(root, (path) => {
    const { self } = path[path.length - 1];
    let sum = inverted;
    for (let depth = path.length - 1; depth > 0 && self > 0; depth--) {
      sum = childSum(sum, path[depth].frame);
      sum.total += self;
    }
    sum.self += self;
  });
  return inverted;
}

/**
 * @param {TrackBox[]} calls each before those inside it
 * @param {Set<number>} tracks
 * @param {Extent} range
 * @param {boolean} inverted
 */
export function rangeTree(calls, tracks, range, inverted) {
  const root = childSum(undefined, 0);
  const path = [root];
  for (const { track, start, end, frameIndex = 0, depth = 0 } of calls) {
    const cost = Math.min(end, range.end) - Math.max(start, range.start);
    if (cost <= 0 || !tracks.has(track)) continue;
    const sum = (path[depth + 1] = childSum(path[depth], frameIndex));
    sum.total += cost;
    sum.self += cost;
    if (depth > 0) path[depth].self -= cost;
    else root.total += cost;
  }
  /** @type {TreeData} */
  const data = { depth: [], frame: [], total: [], self: [], note: "" };
  walkSums(inverted ? invertSums(root) : root, (sums) => {
    const { frame, total, self } = sums[sums.length - 1];
    data.depth.push(sums.length - 1);
    data.frame.push(frame);
    data.total.push(total);
    data.self.push(self);
  });
  return data;
}
