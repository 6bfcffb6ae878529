// SPDX-License-Identifier: GPL-2.0-or-later
// One interactive flame graph, whose zoom and selection are in the state.

import { Chart } from "./chart.js";
import { make } from "./dom.js";
import { changeText, matcher, percent, signed } from "./format.js";
import { VALUES, bareCost, briefCost, exactCost, fullName, profile } from "./profile.js";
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
 * One column's values for the functions that match.
 * @param {Table | undefined} functions
 * @param {Set<Frame>} wanted
 * @param {string} name
 */
function listedCosts(functions, wanted, name) {
  const column = functions?.columns.findIndex((it) => it.name === name) ?? -1;
  const rows = functions && column >= 0 ? functions.rows : [];
  return rows.filter((row) => wanted.has(profile.frames[row[0]])).map((row) => row[VALUES][column]);
}

/**
 * Says what the frames that match hold: a share, or in a comparison the cost on each side.
 * @param {Tree} tree
 * @param {Set<Frame>} wanted
 * @param {Measure} measure
 * @param {Table | undefined} functions
 */
function searchResult(tree, wanted, measure, functions) {
  const { data } = tree;
  const found = tree.measure(wanted);
  const known = listedCosts(functions, wanted, data.after ? "inclusive after" : "inclusive");
  const matched = Math.max(found.matched, ...known);
  const count = [...wanted].filter((frame) => !frame.called).length;
  const isListed = count <= 1 && (known.length === 1 || functions?.note === "");
  if (data.after) {
    const before = Math.max(found.before, ...listedCosts(functions, wanted, "inclusive before"));
    const sides = `${briefCost(before, measure)} → ${briefCost(matched, measure)} matched`;
    const change = signed(matched - before, (size) => briefCost(size, measure));
    return isListed || !found.unknown ? `${sides} (${change})` : `at least ${sides}`;
  }
  const whole = data.whole ?? data.total[0];
  const share = percent(matched, whole);
  const isExact = isListed || share === percent(found.matched + found.unknown, whole);
  return `${isExact ? "" : "at least "}${share} matched`;
}

/** @param {Frame} frame */
export function frameHeading(frame) {
  const name = fullName(frame).length > LONGEST_TIP_NAME ? frame.name : fullName(frame);
  return [make("div", "name", name), make("div", "quiet", frame.about)];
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
   * @param {Tree} unfolded
   * @param {Measure} measure
   * @param {Table} [functions] of the same costs, which knows what the tree leaves out
   */
  show(unfolded, measure, functions) {
    const { chart } = this;
    const tree = state.folded ? unfolded.folded() : unfolded;
    const wanted = searchedFrames();
    const isNew = tree !== this.tree;
    const { zoom, frame, search, theme } = state;
    const look = [zoom, frame, search, isDark(theme), devicePixelRatio].join();
    if (!isNew && look === this.look) return;
    if (isNew || wanted !== this.searched) {
      tree.markMatches(wanted);
      this.found = wanted ? searchResult(unfolded, wanted, measure, functions) : "";
    }
    chart.hovered = undefined;
    Object.assign(this, { tree, measure, look, searched: wanted });
    chart.rows = tree.rows;
    chart.whole = { start: 0, end: Math.max(1, tree.data.total[0]) };
    chart.view = parseExtent(state.zoom, chart.whole) ?? chart.whole;
    const previous = chart.selected;
    chart.selected = state.frame ? tree.nodes[parseInt(state.frame)] : undefined;
    chart.draw();
    if (isNew) this.scrollHome();
    else if (chart.selected && chart.selected !== previous) chart.reveal(chart.selected.row);
  }

  scrollHome() {
    const { chart, tree } = this;
    const startsAtTop = !tree || state.inverted || tree.data.whole !== undefined;
    chart.startAt(startsAtTop ? 0 : tree.firstRowOfYours());
    if (chart.selected) chart.reveal(chart.selected.row);
  }

  /** @param {TreeNode} node */
  zoomTo(node) {
    go(node.parent ? { frame: `${node.id}`, zoom: extentText(node) } : { frame: "", zoom: "" });
  }

  /** @param {TreeNode} node */
  costsOf(node) {
    const tree = /** @type {Tree} */ (this.tree);
    const { total, self, before, after, absorbs, ofCallers, whole = total[0] } = tree.data;
    const { measure } = this;
    const bound = tree.mayBeLarger(node) ? "at least " : "";
    /** @param {number} cost */
    const text = (cost) => exactCost(cost, measure);
    /** @type {(label: string, cost: number) => HTMLElement} */
    const share = (label, cost) =>
      make("div", "", bound, make("b", "", percent(cost, whole)), ` ${label}: ${text(cost)}`);
    if (before && after) {
      const [old, now] = [before[node.id], after[node.id]];
      return [
        !bound &&
          make("div", "", make("b", "", changeText(old, now)), ` ${signed(now - old, text)}`),
        make("div", "", `${bound}${bareCost(old, measure)} → ${bareCost(now, measure)}`),
      ];
    }
    if (ofCallers !== undefined && !node.parent) return [share("inclusive", total[0])];
    if (ofCallers) return [share("through here", total[node.id])];
    if (state.inverted) return [share(node.row > 1 ? "through here" : "self", total[node.id])];
    const hidden = tree.leftOut(node);
    return [
      share("inclusive", total[node.id]),
      share(absorbs?.[node.id] ? "self, with the folded frames" : "self", self[node.id]),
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
