// SPDX-License-Identifier: GPL-2.0-or-later
// One interactive flame graph, whose zoom and selection are in the state.

import { Chart } from "./chart.js";
import { make } from "./dom.js";
import { grouped, matcher, percent, signed } from "./format.js";
import { VALUES, exactCost, fullName, profile } from "./profile.js";
import { adjust, extentText, go, parseExtent, state } from "./state.js";
import { isDark } from "./theme.js";

/** @import { Frame, Measure, Table } from "./profile.js" */
/** @import { Tree, TreeNode } from "./tree.js" */

const LONGEST_TIP_NAME = 400;

/** @type {{query: string, frames?: Set<Frame>}} */
let lastSearch = { query: "" };

/** The frames that the search matches, or nothing when there is no search. */
export function searchedFrames() {
  if (state.search !== lastSearch.query) {
    const matches = matcher(state.search);
    const found = profile.frames
      .slice(1)
      .filter((frame) => matches(frame.name) || matches(fullName(frame)));
    lastSearch = { query: state.search, frames: state.search ? new Set(found) : undefined };
  }
  return lastSearch.frames;
}

/**
 * The inclusive costs of the functions that match.
 * @param {Table | undefined} functions
 * @param {Set<Frame>} wanted
 */
function inclusiveCosts(functions, wanted) {
  const column = functions?.columns.findIndex(({ name }) => name === "inclusive") ?? -1;
  const rows = functions && column >= 0 ? functions.rows : [];
  return rows.filter((row) => wanted.has(profile.frames[row[0]])).map((row) => row[VALUES][column]);
}

/**
 * Marks the frames that match, and says what share they hold.
 * @param {Tree} tree
 * @param {Set<Frame> | undefined} wanted
 * @param {Table | undefined} functions
 */
function searchResult(tree, wanted, functions) {
  const { matched, unknown } = tree.search(wanted);
  if (!wanted) return "";
  const whole = (tree.data.after ?? tree.data.total)[0];
  const known = inclusiveCosts(functions, wanted);
  const share = percent(Math.max(matched, ...known), whole);
  const isListed = known.length === Math.min(wanted.size, 1) && functions?.note === "";
  const isExact = isListed || share === percent(matched + unknown, whole);
  return `${isExact ? "" : "at least "}${share} matched`;
}

/** @param {Frame} frame */
export function frameHeading(frame) {
  const name = fullName(frame).length > LONGEST_TIP_NAME ? frame.name : fullName(frame);
  return [make("div", "name", name), make("div", "quiet", frame.about)];
}

/**
 * @param {number} before
 * @param {number} after
 */
export function growthText(before, after) {
  if (before === after) return "unchanged";
  if (before === 0 || after === 0) return before ? "removed" : "new";
  return signed(after - before, (size) => percent(size, before));
}

export class Graph {
  /** @type {Tree | undefined} */
  tree;
  /** @type {Measure} */
  measure = profile.scopes[0];
  /** @type {Set<Frame> | undefined} */
  searched;
  /** What the search found, in words. */
  found = "";
  /** All else that the drawing depends on, so that a zoom of the timeline need not redraw it. */
  look = "";

  /** @param {HTMLElement} host */
  constructor(host) {
    /** @type {Chart<TreeNode>} */
    this.chart = new Chart(host, {
      moved: (view) => adjust({ zoom: extentText(view) }),
      clicked: (node) => this.zoomTo(node),
      describe: (node) => [...frameHeading(node.frame), ...this.costsOf(node)],
    });
  }

  /**
   * @param {Tree} tree
   * @param {Measure} measure
   * @param {Table} [functions] of the same costs, which knows what the tree leaves out
   */
  show(tree, measure, functions) {
    const { chart } = this;
    const wanted = searchedFrames();
    const isNew = tree !== this.tree;
    const { zoom, frame, search, theme } = state;
    const look = [zoom, frame, search, isDark(theme), devicePixelRatio].join();
    if (!isNew && look === this.look) return;
    if (isNew || wanted !== this.searched) this.found = searchResult(tree, wanted, functions);
    if (isNew) chart.hovered = undefined;
    Object.assign(this, { tree, measure, look, searched: wanted });
    chart.rows = tree.rows;
    chart.whole = { start: 0, end: Math.max(1, tree.data.total[0]) };
    chart.view = parseExtent(state.zoom, chart.whole) ?? chart.whole;
    const previous = chart.selected;
    chart.selected = state.frame ? tree.nodes[parseInt(state.frame)] : undefined;
    chart.draw();
    if (isNew) chart.startAt(state.inverted ? 0 : tree.firstRowOfYours());
    if (chart.selected && chart.selected !== previous) chart.reveal(chart.selected.row);
  }

  /** @param {TreeNode} node */
  zoomTo(node) {
    go(node.parent ? { frame: `${node.id}`, zoom: extentText(node) } : { frame: "", zoom: "" });
  }

  /** @param {TreeNode} node */
  costsOf(node) {
    const tree = /** @type {Tree} */ (this.tree);
    const { total, self, before, after } = tree.data;
    /** @param {number} cost */
    const text = (cost) => exactCost(cost, this.measure);
    /** @type {(label: string, cost: number) => HTMLElement} */
    const share = (label, cost) =>
      make("div", "", make("b", "", percent(cost, total[0])), ` ${label}: ${text(cost)}`);
    if (before && after) {
      const [old, now] = [before[node.id], after[node.id]];
      return [
        make("div", "", make("b", "", growthText(old, now)), ` ${signed(now - old, text)}`),
        make("div", "", `${grouped(old)} → ${grouped(now)}`),
      ];
    }
    if (state.inverted) return [share(node.row > 1 ? "through here" : "self", total[node.id])];
    const hidden = tree.leftOut(node);
    return [
      share("inclusive", total[node.id]),
      share("self", self[node.id]),
      hidden > 0 && share("in callees too small to draw", hidden),
    ];
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key means something here
   */
  key(key) {
    const { chart, tree } = this;
    if (!tree) return false;
    if (key === "Enter") this.zoomTo(chart.selected ?? tree.nodes[0]);
    else if (key === "+" || key === "=") chart.zoomBy(1 / 2);
    else if (key === "-") chart.zoomBy(2);
    else if (key.startsWith("Arrow"))
      this.step(tree.neighbour(chart.selected ?? tree.nodes[0], key));
    else return false;
    return true;
  }

  /** @param {TreeNode | undefined} node */
  step(node) {
    if (!node) return;
    const { start, end } = this.chart.view;
    const inSight = node.start >= start && node.end <= end;
    adjust({
      frame: node.parent ? `${node.id}` : "",
      zoom: inSight ? state.zoom : extentText(node),
    });
  }
}
