// SPDX-License-Identifier: GPL-2.0-or-later
// The timeline's tab: a flame chart, and under it the flame graph of the selected range.

import { Clocks } from "./axis.js";
import { Chart, trackDrag } from "./chart.js";
import { boxByArrow, boxKey, boxWithKey } from "./cursor.js";
import { byId, fill, make, swatch } from "./dom.js";
import { boxFacts, positionText } from "./facts.js";
import { FLAG_PIXELS, gatherFlags } from "./flags.js";
import { grouped, matcher } from "./format.js";
import { Graph, searchedFrames } from "./graph.js";
import { currentScope, exactCost, isYours, profile } from "./profile.js";
import { rangeTree } from "./range.js";
import { drawRuler } from "./ruler.js";
import { adjust, extentText, go, parseExtent, state } from "./state.js";
import { Tracks, extentLength, trackBox } from "./tracks.js";
import { Tree } from "./tree.js";

/** @import { Timeline } from "./axis.js" */
/** @import { Extent } from "./state.js" */
/** @import { Lane, TrackBox } from "./tracks.js" */

const BRIEF_ROWS = 7;
// A track whose calls span less of the timeline has one row of them, as no name would fit in more.
const NARROW_TRACK_SHARE = 0.02;
const TRUNK_SHARE = 0.9;
// Going to an instant shows at most this share of the timeline.
const AROUND_INSTANT = 0.01;
const NO_RANGE = { range: "", track: "", zoom: "", frame: "" };
const AXIS_NOTES = {
  counted: "Each thread's clock counts its instructions, from its creator's reading.",
  sampled: "The clock is wall time.",
  wall:
    "The clock is wall time under Valgrind, which runs one thread at a time. Regions, marks and " +
    "waits are measured; calls are placed between those and the ends of calls.",
};

// Without one, this tab is never shown.
const timeline = /** @type {Timeline} */ (profile.timeline);
const rangeGraph = new Graph(byId("range-graph"));

/** @type {Chart<TrackBox>} */
const timeChart = new Chart(byId("chart"), {
  moved: (view) => adjust({ window: extentText(view) }),
  clicked: chooseTrackBox,
  describe: (box) => boxFacts(box, timeline),
  swept: ({ start, end }) => {
    const range = extentText({ start: Math.round(start), end: Math.round(end) });
    adjust({ ...NO_RANGE, range, box: "" });
  },
});

/** @type {Clocks | undefined} */
let bothClocks;
/** @type {Tracks | undefined} */
let laidTracks;
/** @type {Set<number>} */
const openTracks = new Set();
/** @type {{key: string, lanes: Lane[], matches: TrackBox[]}} */
let arranged = { key: "", lanes: [], matches: [] };
/** @type {{key: string, tree: Tree} | undefined} */
let summed;

function currentTracks() {
  bothClocks ??= new Clocks(timeline);
  const onWall = bothClocks.hasWall && state.axis === "wall";
  if (laidTracks?.onWall !== onWall) laidTracks = new Tracks(bothClocks, onWall);
  return laidTracks;
}

/** @param {number} thread 0 for all */
function tracksOf(thread) {
  return [...timeline.tracks.keys()].filter(
    (it) => !thread || timeline.tracks[it].thread === thread,
  );
}

/** @param {TrackBox[]} boxes */
function summedLength(boxes) {
  return boxes.reduce((sum, box) => sum + extentLength(box), 0);
}

/**
 * The depth of your code. A track with none skips the calls that last nearly throughout.
 * @param {Lane[]} calls
 */
function tellingDepth(calls) {
  const yours = calls.findIndex((lane) => lane.all.some(({ frame }) => frame && isYours(frame)));
  if (yours >= 0) return yours;
  const least = TRUNK_SHARE * summedLength(calls[0]?.all ?? []);
  const trunk = calls.filter((lane) => lane.all.some((call) => extentLength(call) >= least));
  return Math.max(0, trunk.length - 1);
}

/**
 * The depths of a closed track, which leaves room for the others but hides no match.
 * @param {Lane[]} calls
 * @param {boolean} isAlone
 */
function briefDepths(calls, isAlone) {
  const span = summedLength(calls[0]?.all ?? []) / extentLength(currentTracks().whole);
  const rows = isAlone ? Infinity : span < NARROW_TRACK_SHARE ? 1 : BRIEF_ROWS;
  const first = tellingDepth(calls);
  const matched = calls.flatMap((lane, depth) => (lane.matches?.length ? depth : []));
  const end = Math.max(first + rows, (matched.at(-1) ?? 0) + 1);
  return [Math.min(first, matched[0] ?? first), Math.min(calls.length, end)];
}

/**
 * @param {number} track
 * @param {boolean} isAlone
 * @returns {Lane[]}
 */
function shownLanes(track, isAlone) {
  const { lanes, whole } = currentTracks();
  const isOpen = openTracks.has(track);
  /** @param {string[]} kinds */
  const lanesOf = (...kinds) => lanes[track].filter((lane) => kinds.includes(lane.all[0].kind));
  const [regions, calls] = [lanesOf("region"), lanesOf("call")];
  const above = [
    ...lanesOf("mark", "wait", "slow"),
    ...regions.slice(0, isOpen ? Infinity : BRIEF_ROWS),
  ];
  const [first, end] = briefDepths(calls, isAlone);
  const shown = isOpen ? calls : calls.slice(first, end);
  const { name } = timeline.tracks[track];
  const depths = `${end > first + 1 ? `depths ${first + 1} to` : "depth"} ${end} of ${calls.length}`;
  const isWhole = above.length + shown.length === lanes[track].length;
  const label = isWhole ? `▾ ${name}` : `▸ ${name} (${depths})`;
  const all = [{ ...trackBox("heading", track, label, whole), lane: -1 }];
  return [{ all, boxes: all, style: "heading" }, ...above, ...shown, { all: [], boxes: [] }];
}

/** @returns {((box: TrackBox) => boolean) | undefined} */
function boxSearch() {
  const frames = searchedFrames();
  const matches = matcher(state.search);
  if (!frames) return undefined;
  return ({ kind, frame, name, cause }) => {
    if (cause) return frames.has(profile.frames[cause.innermost]) || matches(name);
    return frame ? frames.has(frame) : (kind === "mark" || kind === "region") && matches(name);
  };
}

/** @param {number} thread */
function arrangeLanes(thread) {
  const key = JSON.stringify([thread, [...openTracks], state.search, state.axis]);
  if (key === arranged.key) return;
  showTimelineControls();
  const isWanted = boxSearch();
  for (const lane of currentTracks().lanes.flat()) {
    lane.matches = isWanted && lane.all.filter(isWanted);
  }
  const lanes = tracksOf(thread).flatMap((track, _, all) => shownLanes(track, all.length === 1));
  lanes.forEach((lane, index) => {
    for (const box of lane.all) box.row = index;
  });
  const matches = lanes.flatMap((lane) => lane.matches ?? []);
  arranged = { key, lanes, matches };
  timeChart.hovered = undefined;
  timeChart.rows = lanes;
}

/**
 * A lane that has matches shows those alone, so that no other flag stands for one.
 * @param {number} pixel
 */
function placeFlags(pixel) {
  for (const lane of arranged.lanes.filter(({ style }) => style === "instants")) {
    const matches = lane.matches?.map((flag) => ({ ...flag, paint: "match" }));
    lane.boxes = gatherFlags(matches?.length ? matches : lane.all, pixel);
  }
}

/**
 * @param {number} thread
 * @param {Extent | undefined} range
 */
function showRange(thread, range) {
  const { calls, measure, whole } = currentTracks();
  const all = tracksOf(thread);
  const clicked = all.filter((track) => `${track}` === state.track);
  const tracks = clicked.length ? clicked : all;
  const key = [thread, state.track, state.range, state.inverted, state.axis].join();
  if (summed?.key !== key) {
    const data = rangeTree(calls, new Set(tracks), range ?? whole, Boolean(state.inverted));
    summed = { key, tree: new Tree(data) };
  }
  rangeGraph.show(summed.tree, measure);
  const stretch = range
    ? [range.start, range.end].map((at) => positionText(at, measure.timed)).join(" to ")
    : "The whole timeline";
  const several = profile.threads.find(({ number }) => number === thread)?.name ?? "all threads";
  const who = tracks.length === 1 ? timeline.tracks[tracks[0]].name : several;
  const cost = exactCost(summed.tree.data.total[0], measure);
  byId("range-title").textContent = `${stretch}, ${who}: ${cost}`;
}

function selectedTrackBox() {
  return state.box ? boxWithKey(arranged.lanes, state.box) : undefined;
}

/** @param {number} pixel */
function showSelectedBox(pixel) {
  const box = selectedTrackBox();
  const margin = box && extentLength(box) === 0 ? FLAG_PIXELS * pixel : 0;
  timeChart.selected = box && { ...box, start: box.start - margin, end: box.end + margin };
  const details = byId("timeline-details");
  const facts = make("div", "", ...(box ? boxFacts(box, timeline) : []));
  // It is read aloud whenever it changes.
  if (facts.textContent !== details.textContent) fill(details, [facts]);
  details.hidden = !box;
}

function foundOnTimeline() {
  const counts = ["mark", "wait"].flatMap((kind) => {
    const { length } = arranged.matches.filter((box) => box.kind === kind);
    return length ? `${grouped(length)} ${kind}${length > 1 ? "s" : ""}` : [];
  });
  const hasCalls = arranged.matches.some((box) => box.kind === "call");
  const share = rangeGraph.found.replace(/^\d/, timeline.isCoarse ? "at least $&" : "$&");
  return [...counts, ...(hasCalls || !counts.length ? [share] : [])].join(", ");
}

function showTimelineControls() {
  const { clocks, onWall, runs, slow, marks, waits } = currentTracks();
  byId("axes").hidden = !clocks.hasWall;
  byId("axis-counted").ariaPressed = `${!onWall}`;
  byId("axis-wall").ariaPressed = `${onWall}`;
  byId("timeline-notice").textContent = timeline.notice;
  byId("timeline-notice").hidden = !timeline.notice;
  const entries = Object.entries({ region: runs, "slow run": slow, mark: marks, wait: waits })
    .filter(([, boxes]) => boxes.length)
    .map(([name, [{ kind, paint }]]) =>
      make("span", "", swatch(kind === "wait" ? paint : kind), name),
    );
  fill(byId("timeline-legend"), entries);
  byId("timeline-legend").hidden = entries.length === 0;
}

function renderTimeline() {
  const { whole, measure, onWall } = currentTracks();
  const { thread } = currentScope();
  timeChart.whole = whole;
  timeChart.view = parseExtent(state.window, whole) ?? whole;
  timeChart.range = parseExtent(state.range, whole);
  arrangeLanes(thread);
  const width = timeChart.resize();
  const pixel = extentLength(timeChart.view) / Math.max(1, width);
  placeFlags(pixel);
  showSelectedBox(pixel);
  timeChart.grid = drawRuler(byId("ruler"), timeChart.view, width, measure.timed);
  timeChart.draw();
  showRange(thread, timeChart.range);
  const axis = onWall ? "wall" : timeline.timed ? "sampled" : "counted";
  return { found: foundOnTimeline(), note: [AXIS_NOTES[axis], ...timeline.notes].join(" ") };
}

/**
 * A view in which the box is easy to see, with some of what is around it.
 * @param {Extent} box
 */
function windowAround(box) {
  const { whole, view } = timeChart;
  const aroundInstant = Math.min(extentLength(view), AROUND_INSTANT * extentLength(whole));
  const margin = extentLength(box) || aroundInstant / 2;
  return extentText({ start: Math.max(0, box.start - margin), end: box.end + margin });
}

/** @param {TrackBox} box */
function rangeOfBox(box) {
  const selected = { box: boxKey(box) };
  if (extentLength(box) === 0) return selected;
  return { ...selected, ...NO_RANGE, range: extentText(box), track: `${box.track}` };
}

/** @param {TrackBox} box */
function revealTrackBox(box) {
  timeChart.reveal(box.row);
  byId("timeline-details").scrollIntoView({ block: "nearest" });
}

/** @param {TrackBox} box */
function goToTrackBox(box) {
  go({ ...rangeOfBox(box), window: windowAround(box) });
  revealTrackBox(box);
}

/** @param {TrackBox} box */
function chooseTrackBox(box) {
  if (box.kind === "heading") {
    if (!openTracks.delete(box.track)) openTracks.add(box.track);
    adjust({});
  } else if (box.run) {
    goToTrackBox(box.run);
  } else {
    go(rangeOfBox(box));
  }
}

/**
 * Goes to the next match, or with no search to the next slow run. Marks and waits come first.
 * @param {1 | -1} direction
 */
function goToNextMatch(direction) {
  const { lanes, matches } = arranged;
  const flagged = matches.filter(({ kind }) => kind === "mark" || kind === "wait");
  const slow = () => lanes.flatMap((lane) => lane.all).flatMap((box) => box.run ?? []);
  const stops = state.search ? (flagged.length ? flagged : [...matches]) : slow();
  stops.sort((one, other) => direction * (one.start - other.start || one.row - other.row));
  const next = stops[stops.findIndex((box) => boxKey(box) === state.box) + 1] ?? stops[0];
  if (next) goToTrackBox(next);
}

/** @param {string} key an arrow key */
function moveByArrow(key) {
  const { view } = timeChart;
  const from = selectedTrackBox();
  const isSideways = key === "ArrowLeft" || key === "ArrowRight";
  if (isSideways && (!from || from.kind === "heading")) {
    return timeChart.panBy(key === "ArrowLeft" ? -1 / 4 : 1 / 4);
  }
  const box = from ? boxByArrow(arranged.lanes, from, key, view) : arranged.lanes[0]?.all[0];
  if (!box) return;
  adjust({ box: boxKey(box) });
  revealTrackBox(box);
  const length = extentLength(view);
  if (box.end < view.start || box.start > view.end)
    timeChart.moveTo(box.start - length / 2, length);
}

/** Selects the box's range, and the second time zooms to it. */
function enterTrackBox() {
  const box = selectedTrackBox();
  if (box && state.range !== extentText(box)) chooseTrackBox(box);
  else if (box?.kind === "heading") chooseTrackBox(box);
  else go({ window: state.range });
}

/** @param {boolean} onWall */
function setAxis(onWall) {
  const { clocks, onWall: was } = currentTracks();
  if (!clocks.hasWall || onWall === was) return;
  go({ ...NO_RANGE, axis: onWall ? "wall" : "", window: "", box: "" });
}

/** @param {string} key */
function timelineKey(key) {
  if (key === "w") setAxis(!currentTracks().onWall);
  else if (key === "n" || key === "N") goToNextMatch(key === "n" ? 1 : -1);
  else if (document.activeElement === byId("range-graph")) return rangeGraph.key(key);
  else if (key === "+" || key === "=") timeChart.zoomBy(1 / 2);
  else if (key === "-") timeChart.zoomBy(2);
  else if (key.startsWith("Arrow")) moveByArrow(key);
  else if (key === "Enter") enterTrackBox();
  else return false;
  return true;
}

/** @param {boolean} sweeping */
function setSweeping(sweeping) {
  timeChart.sweeping = sweeping;
  byId("chart").classList.toggle("sweeping", sweeping);
  byId("pan").ariaPressed = `${!sweeping}`;
  byId("select").ariaPressed = `${sweeping}`;
}

byId("axis-counted").addEventListener("click", () => setAxis(false));
byId("axis-wall").addEventListener("click", () => setAxis(true));
byId("zoom-in").addEventListener("click", () => timeChart.zoomBy(1 / 2));
byId("zoom-out").addEventListener("click", () => timeChart.zoomBy(2));
byId("zoom-range").addEventListener("click", () => go({ window: state.range }));
byId("pan").addEventListener("click", () => setSweeping(false));
byId("select").addEventListener("click", () => setSweeping(true));
byId("ruler").addEventListener("pointerdown", (down) =>
  trackDrag(down, timeChart.sweeper(down), () => go({ ...NO_RANGE, box: "" })),
);

/** @type {import("./main.js").View} */
export const timelineView = {
  render: renderTimeline,
  key: timelineKey,
  scroller: { element: byId("chart") },
};
