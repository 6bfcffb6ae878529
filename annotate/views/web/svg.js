// SPDX-License-Identifier: GPL-2.0-or-later
// Zoom, hover and search for the SVG flame graph, which svg.c has already drawn in full.

import { clipped, compact, matcher, percent } from "./format.js";

// As in svg.c.
const MARGIN = 16;
const LABEL_MARGIN = 4;
const LETTER_WIDTH = 6.65;

const TITLE_LETTER_WIDTH = 9.1;
const LEAST_WIDTH = 700;
const CONTROLS_WIDTH = 560;

/** @param {string} selector */
function find(selector) {
  return /** @type {SVGElement} */ (document.querySelector(selector));
}

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
}

/**
 * @template {"div" | "span" | "input" | "button"} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function html(tag, properties) {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  Object.assign(element, properties);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {SVGElement} group */
function readBox(group) {
  const [title, rect, label] = group.children;
  const { start, width, cost = width, before, name = "" } = group.dataset;
  const [fullName, figures] = (title.textContent ?? "").split("\n");
  const extent = {
    start: Number(start),
    end: Number(start) + Number(width),
    cost: Number(cost),
    before: Number(before),
  };
  return { group, rect, label, name, fullName, figures, paint: group.classList[1], ...extent };
}

const picture = find("svg");
const details = find("#details");
const heading = find("#title");
const command = heading.textContent ?? "";
const summary = details.textContent;
const boxes = [.../** @type {Iterable<SVGElement>} */ (find("#boxes").children)].map(readBox);
const controls = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
const found = html("span", { id: "found" });
const query = html("input", { id: "search", placeholder: "Search  /", spellcheck: false });
const reset = html("button", { id: "reset", textContent: "Reset zoom" });
let zoomed = boxes[0];
let pictureWidth = 0;

/** The title gives way to the controls. */
function fitTitle() {
  const room = found.getBoundingClientRect().left - heading.getBoundingClientRect().left - MARGIN;
  const letters = Math.max(1, Math.floor(room / TITLE_LETTER_WIDTH));
  const whole = [...command];
  heading.textContent =
    whole.length > letters ? `${whole.slice(0, letters - 1).join("")}…` : command;
}

function layOut() {
  pictureWidth = Math.max(LEAST_WIDTH, Math.min(picture.clientWidth || innerWidth, innerWidth));
  set(picture, {
    width: pictureWidth,
    viewBox: `0 0 ${pictureWidth} ${picture.getAttribute("height")}`,
  });
  set(find("#legend"), { transform: `translate(${pictureWidth - MARGIN})` });
  set(controls, {
    x: pictureWidth - MARGIN - CONTROLS_WIDTH,
    y: 8,
    width: CONTROLS_WIDTH,
    height: 26,
  });
  reset.hidden = zoomed === boxes[0];
  fitTitle();
  if (zoomed.end === zoomed.start) return;

  const scale = (pictureWidth - 2 * MARGIN) / (zoomed.end - zoomed.start);
  for (const { group, rect, label, name, start, end } of boxes) {
    const x = Math.max(0, start - zoomed.start) * scale;
    const width = (Math.min(end, zoomed.end) - zoomed.start) * scale - x;
    if (group.classList.toggle("outside", end <= zoomed.start || start >= zoomed.end)) continue;
    set(rect, { x, width: Math.max(0.5, width - 1) });
    set(label, { x: x + LABEL_MARGIN });
    label.textContent = clipped(name, (width - 2 * LABEL_MARGIN) / LETTER_WIDTH);
  }
}

/** @param {typeof zoomed} box */
function zoomTo(box) {
  zoomed = box;
  layOut();
}

function search() {
  const matches = matcher(query.value);
  let [before, matched, counted] = [0, 0, 0];
  for (const box of boxes.slice(1)) {
    const hit = query.value !== "" && (matches(box.name) || matches(box.fullName));
    box.group.classList.replace(hit ? box.paint : "match", hit ? "match" : box.paint);
    if (!hit || box.start < counted) continue;
    before += box.before;
    matched += box.cost;
    counted = box.end;
  }
  picture.classList.toggle("searching", query.value !== "");
  const bound = find("#note") ? "at least " : "";
  const figure = Number.isNaN(boxes[0].before)
    ? percent(matched, boxes[0].cost)
    : `${compact(before)} → ${compact(matched)}`;
  found.textContent = query.value && `${bound}${figure} matched`;
  fitTitle();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "/" && event.target !== query) {
    event.preventDefault();
    query.select();
  } else if (event.key === "Escape" && query.value) {
    query.value = "";
    search();
  } else if (event.key === "Escape") {
    zoomTo(boxes[0]);
  }
}

for (const box of boxes) {
  box.group.addEventListener("click", () => zoomTo(box));
  box.group.addEventListener("mouseenter", () => {
    details.textContent = `${clipped(box.name, (pictureWidth - LEAST_WIDTH) / LETTER_WIDTH + 20)}: ${box.figures}`;
  });
  box.group.addEventListener("mouseleave", () => (details.textContent = summary));
}
controls.id = "controls";
controls.appendChild(html("div", {})).append(found, reset, query);
picture.append(controls);
picture.classList.add("live");
reset.addEventListener("click", () => zoomTo(boxes[0]));
query.addEventListener("input", search);
addEventListener("keydown", onKey);
addEventListener("resize", layOut);
layOut();
