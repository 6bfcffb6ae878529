// SPDX-License-Identifier: GPL-2.0-or-later
// What the timeline says about one of its boxes, in the tooltip and below the chart.

import { make } from "./dom.js";
import { notableFlags } from "./flags.js";
import { duration, grouped } from "./format.js";
import { frameHeading } from "./graph.js";
import { exactCost, profile } from "./profile.js";
import { extentLength } from "./tracks.js";

/** @import { Timeline } from "./axis.js" */
/** @import { Child } from "./dom.js" */
/** @import { TrackBox } from "./tracks.js" */

/**
 * @param {number} position
 * @param {boolean} timed
 */
export function positionText(position, timed) {
  if (!timed) return grouped(position);
  return `${(position / 1000).toLocaleString("en-US", { maximumFractionDigits: 3 })} ms`;
}

/**
 * @param {string} name
 * @param {string} text
 */
function boxFact(name, text) {
  return make("div", "", `${name} `, make("b", "", text));
}

/** @param {TrackBox} box */
function boxKind({ kind, runs, ratio }) {
  if (kind === "mark") return kind;
  if (runs === 0)
    return "part of a region's run, which began before this profile or ended after it";
  if (ratio) return `region, ${grouped(ratio)} times its mean`;
  return runs === 1 ? "region" : `${runs} runs of a region, too many to draw each`;
}

/**
 * @param {TrackBox} box
 * @returns {Child[]}
 */
function waitHeading({ name, cause }) {
  if (!cause) return [];
  const { innermost, called, caller, place, text } = cause;
  const inside = innermost === called ? "" : `, in ${profile.frames[innermost].name}`;
  return [
    make("div", "name", name),
    make("div", "quiet", `wait${inside}`),
    caller !== undefined && boxFact(`from ${profile.frames[caller].name}`, place ?? ""),
    Boolean(text) && make("div", "line-text", text?.trim() ?? ""),
  ];
}

/**
 * @param {TrackBox} flag
 * @returns {Child[]}
 */
function crowdFacts(flag) {
  if (!flag.crowd) return [];
  const others = flag.kind === "mark" ? [] : notableFlags(flag).slice(1);
  const rest = flag.crowd.length - 1 - others.length;
  return [
    ...others.map(({ label }) => boxFact("also", label)),
    rest > 0 && make("div", "quiet", `and ${grouped(rest)} more near here`),
  ];
}

/**
 * @param {TrackBox} box
 * @param {Timeline} timeline
 * @returns {Child[]}
 */
function clockFacts({ kind, counted, wall, sums, weight, isWaitOnly }, timeline) {
  const hasLength = kind !== "mark" && kind !== "wait";
  const [length, wallLength] = sums ?? [extentLength(counted), wall ? extentLength(wall) : 0];
  const about = kind === "call" ? "about " : "";
  const second = !timeline.timed && wall;
  return [
    boxFact("start", positionText(counted.start, timeline.timed)),
    hasLength && !isWaitOnly && boxFact("duration", exactCost(length, timeline)),
    second ? boxFact("began after", about + positionText(second.start, true)) : false,
    Boolean(second && hasLength) && boxFact("wall time", about + duration(wallLength)),
    kind === "wait" && boxFact("blocked for", duration(weight)),
  ];
}

/**
 * @param {TrackBox} box
 * @param {Timeline} timeline
 * @returns {Child[]}
 */
export function boxFacts(box, timeline) {
  if (box.kind === "heading") return ["Click, or press Enter, for all depths or fewer."];
  const plain = () => [make("div", "name", box.name), make("div", "quiet", boxKind(box))];
  const heading = box.frame ? frameHeading(box.frame) : box.cause ? waitHeading(box) : plain();
  return [
    ...heading,
    ...clockFacts(box, timeline),
    Boolean(box.frame && timeline.timed) && make("div", "quiet", "one call, or several in a row"),
    Boolean(box.isWaitOnly) && make("div", "quiet", "a short call, drawn only while it waits"),
    ...crowdFacts(box),
  ];
}
