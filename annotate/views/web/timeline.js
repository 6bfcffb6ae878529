// SPDX-License-Identifier: GPL-2.0-or-later
// The timeline's tab: a flame chart, and under it the flame graph of the selected range.

import { Chart, trackDrag } from "./chart.js";
import { byId, make } from "./dom.js";
import { duration, grouped } from "./format.js";
import { Graph, frameHeading, searchedFrames } from "./graph.js";
import { currentScope, exactCost, isYours, profile } from "./profile.js";
import { drawRuler } from "./ruler.js";
import { adjust, extentText, go, parseExtent, state } from "./state.js";
import { rangeTree, trackRows } from "./tracks.js";
import { Tree } from "./tree.js";

/** @import { Row } from "./painter.js" */
/** @import { Frame } from "./profile.js" */
/** @import { Extent } from "./state.js" */
/** @import { Timeline, TrackBox } from "./tracks.js" */

const BRIEF_ROWS = 7;

// Without one, this tab is never shown.
const timeline = /** @type {Timeline} */ (profile.timeline);
const rangeGraph = new Graph(byId("range-graph"));

/** @type {Chart<TrackBox>} */
const timeChart = new Chart(byId("chart"), {
  moved: (view) => adjust({ window: extentText(view) }),
  clicked: clickTrackBox,
  describe: describeTrackBox,
  swept: ({ start, end }) => {
    const range = extentText({ start: Math.round(start), end: Math.round(end) });
    adjust({ range, track: "", zoom: "", frame: "" });
  },
});

/** @type {Row<TrackBox>[][] | undefined} */
let rowsOfTrack;
/** @type {Set<number>} */
const openTracks = new Set();
/** @type {{key: string, wanted?: Set<Frame>}} */
let arranged = { key: "" };
/** @type {{key: string, tree: Tree} | undefined} */
let summed;

/** @param {number} clock */
function clockText(clock) {
  return timeline.timed ? `${grouped(clock / 1000)} ms` : grouped(clock);
}

/** @param {TrackBox} box */
function clickTrackBox(box) {
  if (box.kind === "heading") {
    if (!openTracks.delete(box.track)) openTracks.add(box.track);
    adjust({});
  } else if (box.end > box.start) {
    go({ range: extentText(box), track: `${box.track}`, zoom: "", frame: "" });
  }
}

/** @param {TrackBox} box */
function describeTrackBox({ kind, frame, label, start, end, wall, wallLength }) {
  if (kind === "heading") return ["Click to show all depths of this thread, or fewer."];
  /** @type {(name: string, text: string) => HTMLElement} */
  const fact = (name, text) => make("div", "", `${name} `, make("b", "", text));
  return [
    ...(frame ? frameHeading(frame) : [make("div", "name", label), make("div", "quiet", kind)]),
    fact("start", clockText(start)),
    end > start && kind !== "blocked" && fact("duration", exactCost(end - start, timeline)),
    wall !== undefined && fact("wall clock", duration(wall)),
    wallLength !== undefined &&
      fact(kind === "blocked" ? "blocked for" : "wall time", duration(wallLength)),
  ];
}

/** @param {number} thread 0 for all */
function tracksOf(thread) {
  return [...timeline.tracks.keys()].filter(
    (it) => !thread || timeline.tracks[it].thread === thread,
  );
}

/**
 * Until it is opened, a track starts at your code and leaves room for the other tracks.
 * @param {number} track
 * @param {boolean} isAlone
 * @returns {Row<TrackBox>[]}
 */
function shownRows(track, isAlone) {
  const rows = rowsOfTrack?.[track] ?? [];
  const lanes = rows.filter((row) => row.boxes[0].kind !== "call");
  const calls = rows.slice(lanes.length);
  const yours = calls.findIndex((row) => row.boxes.some(({ frame }) => frame && isYours(frame)));
  const first = Math.max(0, yours);
  const brief = calls.slice(first, isAlone ? Infinity : first + BRIEF_ROWS);
  const shown = openTracks.has(track) ? calls : brief;
  const { name } = timeline.tracks[track];
  const depths = `depths ${first + 1} to ${first + brief.length} of ${calls.length}`;
  const label = shown.length < calls.length ? `▸ ${name} (${depths})` : `▾ ${name}`;
  /** @type {TrackBox} */
  const heading = { kind: "heading", paint: "heading", track, label, row: 0, ...timeChart.whole };
  return [{ boxes: [heading], style: "heading" }, ...lanes, ...shown, { boxes: [] }];
}

function layOutTracks() {
  const whole = { start: Infinity, end: 1 };
  rowsOfTrack = trackRows(timeline);
  for (const { boxes } of rowsOfTrack.flat()) {
    whole.start = Math.min(whole.start, boxes[0].start);
    whole.end = Math.max(whole.end, boxes[boxes.length - 1].end);
  }
  timeChart.whole = { start: Math.min(whole.start, whole.end - 1), end: whole.end };
}

/** @param {number} thread */
function arrangeRows(thread) {
  const key = `${thread} ${[...openTracks]}`;
  const wanted = searchedFrames();
  if (key === arranged.key && wanted === arranged.wanted) return;
  arranged = { key, wanted };
  timeChart.hovered = undefined;
  timeChart.rows = tracksOf(thread).flatMap((track, _, all) => shownRows(track, all.length === 1));
  timeChart.rows.forEach((row, index) => {
    for (const box of row.boxes) box.row = index;
    const isOfCalls = row.boxes[0]?.kind === "call";
    if (isOfCalls) row.matches = wanted && row.boxes.filter((b) => b.frame && wanted.has(b.frame));
  });
}

/**
 * @param {number} thread
 * @param {Extent | undefined} range
 */
function showRange(thread, range) {
  const all = tracksOf(thread);
  const clicked = all.filter((track) => `${track}` === state.track);
  const tracks = clicked.length ? clicked : all;
  const key = `${thread} ${state.track} ${state.range} ${state.inverted}`;
  if (summed?.key !== key) {
    const data = rangeTree(
      timeline,
      new Set(tracks),
      range ?? timeChart.whole,
      Boolean(state.inverted),
    );
    summed = { key, tree: new Tree(data) };
  }
  rangeGraph.show(summed.tree, timeline);
  const stretch = range
    ? `${clockText(range.start)} to ${clockText(range.end)}`
    : "The whole timeline";
  const who = tracks.length === 1 ? timeline.tracks[tracks[0]].name : "all threads";
  const cost = exactCost(summed.tree.data.total[0], timeline);
  byId("range-title").textContent = `${stretch}, ${who}: ${cost}`;
}

/** @param {boolean} sweeping */
function setSweeping(sweeping) {
  timeChart.sweeping = sweeping;
  byId("chart").classList.toggle("sweeping", sweeping);
  byId("pan").ariaPressed = `${!sweeping}`;
  byId("select").ariaPressed = `${sweeping}`;
}

function renderTimeline() {
  if (!rowsOfTrack) layOutTracks();
  const { thread } = currentScope();
  arrangeRows(thread);
  timeChart.view = parseExtent(state.window, timeChart.whole) ?? timeChart.whole;
  timeChart.range = parseExtent(state.range, timeChart.whole);
  const width = timeChart.resize();
  timeChart.grid = drawRuler(byId("ruler"), timeChart.view, width, timeline.timed);
  timeChart.draw();
  showRange(thread, timeChart.range);
  return { found: rangeGraph.found, note: timeline.note };
}

/** @param {string} key */
function timelineKey(key) {
  if (key === "+" || key === "=") timeChart.zoomBy(1 / 2);
  else if (key === "-") timeChart.zoomBy(2);
  else if (key === "ArrowLeft") timeChart.panBy(-1 / 4);
  else if (key === "ArrowRight") timeChart.panBy(1 / 4);
  else if (key === "Enter") go({ window: state.range });
  else return false;
  return true;
}

byId("zoom-in").addEventListener("click", () => timeChart.zoomBy(1 / 2));
byId("zoom-out").addEventListener("click", () => timeChart.zoomBy(2));
byId("zoom-range").addEventListener("click", () => go({ window: state.range }));
byId("pan").addEventListener("click", () => setSweeping(false));
byId("select").addEventListener("click", () => setSweeping(true));
byId("ruler").addEventListener("pointerdown", (down) =>
  trackDrag(down, timeChart.sweeper(down), () => go({ range: "", track: "", zoom: "", frame: "" })),
);

/** @type {import("./main.js").View} */
export const timelineView = { render: renderTimeline, key: timelineKey };
