// SPDX-License-Identifier: GPL-2.0-or-later
// The page's frame: header, tabs, search and keys. It hands the rest to the current view.

import { byId, fill, make } from "./dom.js";
import { flameView } from "./flame.js";
import { changeText, percent } from "./format.js";
import { chosenFunction, functionView } from "./function.js";
import { bareCost, currentScope, exactCost, isYours, profile } from "./profile.js";
import { noteScroll, restoreScroll, scrollByKey } from "./scroll.js";
import { sourceView } from "./source.js";
import { adjust, follow, go, state } from "./state.js";
import { tableView } from "./table.js";
import { SYSTEM_DARK, applyTheme, isDark } from "./theme.js";
import { timelineView } from "./timeline.js";
import { hideTip } from "./tip.js";

/**
 * @typedef {object} View
 * @property {() => {found: string, note: string, isFresh?: boolean}} render says what the search
 *   found, what is left out, and whether it replaced what scrolls
 * @property {(key: string) => boolean} [key] says whether it used the key
 * @property {import("./scroll.js").Scroller} [scroller]
 * @property {boolean} [searchMoves] a search starts its scroll afresh
 */

const UNZOOMED = { zoom: "", frame: "" };
const UNSELECTED = { ...UNZOOMED, window: "", range: "", track: "", box: "" };

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const threadList = /** @type {HTMLSelectElement} */ (byId("thread"));
const eventList = /** @type {HTMLSelectElement} */ (byId("event"));
const helpDialog = /** @type {HTMLDialogElement} */ (byId("help"));

// With no frame of yours, all would fold into one.
const CAN_FOLD = profile.frames.some(isYours);

const TABS = [
  { name: "flame", view: flameView, wanted: true },
  { name: "timeline", view: timelineView, wanted: Boolean(profile.timeline) },
  { name: "lines", view: tableView("lines"), wanted: true },
  { name: "loops", view: tableView("loops"), wanted: Boolean(profile.scopes[0].loops) },
  { name: "functions", view: tableView("functions"), wanted: true },
  { name: "source", view: sourceView, wanted: true },
  { name: "function", view: functionView, wanted: true },
].filter((tab) => tab.wanted);

/** A function has a tab once it has been chosen. */
function offeredTabs() {
  return TABS.filter(({ name }) => name !== "function" || chosenFunction());
}

function currentTab() {
  return offeredTabs().find((tab) => tab.name === state.view) ?? TABS[0];
}

/**
 * Changes how the graphs are drawn, and so what their zoom would mean.
 * @param {{inverted: string} | {folded: string}} change
 */
function reshape(change) {
  go({ ...change, ...UNZOOMED, ...(currentTab().view === flameView && { scroll: "" }) });
}

function switchFolding() {
  if (CAN_FOLD) reshape({ folded: state.folded ? "" : "1" });
}

function switchTheme() {
  go({ theme: isDark(state.theme) ? "light" : "dark" });
}

/** @param {string} search */
function searchingFor(search) {
  return { search, ...(currentTab().view.searchMoves && { line: "", scroll: "" }) };
}

/** @param {import("./profile.js").Scope} scope */
function renderSelectors(scope) {
  const event = profile.events.findIndex(({ name }) => name === scope.eventName);
  const whole = profile.scopes.find(({ eventName }) => eventName === scope.eventName)?.total ?? 0;
  profile.threads.forEach(({ name, totals }, index) => {
    threadList.options[index + 1].text = `${name} (${percent(totals[event], whole)})`;
  });
  threadList.value = `${scope.thread || ""}`;
  eventList.selectedIndex = event;
}

/** All that the header depends on, so that a zoom need not lay it out again. */
let headerOnShow = "";

function renderHeader() {
  if (searchBox.value !== state.search) searchBox.value = state.search;
  const { view, thread, event, inverted, folded } = state;
  const shown = [view, thread, event, state.function, inverted, folded].join();
  if (shown === headerOnShow) return;
  headerOnShow = shown;
  const scope = currentScope();
  const { before, total } = scope;
  const direction =
    before === undefined || total === before ? "" : total > before ? "grew" : "shrank";
  fill(byId("total"), [
    before !== undefined && `${bareCost(before, scope)} → `,
    exactCost(total, scope),
    before !== undefined && make("b", direction, changeText(before, total)),
  ]);
  fill(
    byId("caveats"),
    scope.caveats.map((text) => make("p", "", text)),
  );
  for (const tab of TABS) {
    byId(`tab-${tab.name}`).ariaCurrent = `${tab === currentTab()}`;
    byId(`tab-${tab.name}`).hidden = !offeredTabs().includes(tab);
  }
  byId("tab-function").textContent = profile.frames[chosenFunction()].name;
  byId("top-down").ariaPressed = `${!state.inverted}`;
  byId("inverted").ariaPressed = `${Boolean(state.inverted)}`;
  byId("fold").ariaPressed = `${Boolean(state.folded)}`;
  renderSelectors(scope);
}

/** What the keys act on in the current tab. */
function contentOfTab() {
  const { name, view } = currentTab();
  const first = `main[data-in~="${name}"] [tabindex]:not([hidden])`;
  return view.scroller?.element ?? /** @type {HTMLElement} */ (document.querySelector(first));
}

/**
 * Where the focused element has gone or is hidden, focuses its successor or the tab's content.
 * @param {Element | null} focused before the page was drawn again
 */
function keepFocus(focused) {
  if (!focused || focused === document.body || focused.getClientRects().length) return;
  const successor = document.getElementById(focused.id);
  (successor?.getClientRects().length ? successor : contentOfTab()).focus({ preventScroll: true });
}

function renderPage() {
  const { name, view } = currentTab();
  const focused = document.activeElement;
  hideTip();
  document.body.dataset.view = name;
  applyTheme(state.theme);
  renderHeader();
  const { found, note, isFresh = false } = view.render();
  byId("found").textContent = found;
  byId("note").textContent = `${note.trim()} ${profile.note}`.trim();
  restoreScroll(view.scroller, isFresh);
  keepFocus(focused);
}

/** @param {KeyboardEvent} event */
function pageKey(event) {
  const { key, target } = event;
  const tab = offeredTabs()[Number(key) - 1];
  if (tab) go({ view: tab.name });
  else if (key === "/") searchBox.select();
  else if (key === "Escape") go(state.search ? searchingFor("") : UNSELECTED);
  else if (key === "i") reshape({ inverted: state.inverted ? "" : "1" });
  else if (key === "f") switchFolding();
  else if (key === "t") switchTheme();
  else if (key === "?") helpDialog.showModal();
  else if (!currentTab().view.key?.(key)) {
    const chart = target instanceof HTMLElement && target.matches(".chart") && target;
    return scrollByKey(chart || contentOfTab(), event);
  }
  return true;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || helpDialog.open) return;
  if (target instanceof HTMLSelectElement) return;
  if ((key === "Enter" || key === " ") && target instanceof HTMLButtonElement) return;
  if (target === searchBox) {
    if (key === "Enter" || key === "Escape") contentOfTab().focus({ preventScroll: true });
    const isOfPage = key.startsWith("Page") || (key === "Escape" && state.search);
    if (!isOfPage) return;
  }
  if (!pageKey(event)) return;
  event.preventDefault();
  // Enter now belongs to the frame that the arrows reached, not to a button clicked earlier.
  if (key.startsWith("Arrow") && document.activeElement instanceof HTMLButtonElement) {
    contentOfTab().focus({ preventScroll: true });
  }
}

function startSelectors() {
  const threads = profile.threads.map(({ number, name }) => new Option(name, `${number}`));
  threadList.append(new Option("all threads", ""), ...threads);
  threadList.hidden = threads.length === 0;
  eventList.append(...profile.events.map(({ name, noun }) => new Option(noun, name)));
  eventList.hidden = profile.events.length < 2;
  const afresh = { ...UNZOOMED, scroll: "" };
  threadList.addEventListener("change", () =>
    go({ thread: threadList.value, track: "", box: "", ...afresh }),
  );
  eventList.addEventListener("change", () =>
    go({ event: eventList.selectedIndex ? eventList.value : "", ...afresh }),
  );
}

function startPage() {
  document.title = `${profile.command} – Flamegrind`;
  document.body.classList.toggle("comparing", profile.scopes[0].before !== undefined);
  byId("command").textContent = byId("command").title = profile.command;
  byId("base").textContent = profile.base ?? "";
  for (const { name } of TABS)
    byId(`tab-${name}`).addEventListener("click", () => go({ view: name }));
  startSelectors();
  searchBox.addEventListener("input", () => adjust(searchingFor(searchBox.value)));
  byId("top-down").addEventListener("click", () => reshape({ inverted: "" }));
  byId("inverted").addEventListener("click", () => reshape({ inverted: "1" }));
  byId("folding").hidden = !CAN_FOLD;
  byId("fold").addEventListener("click", switchFolding);
  byId("reset").addEventListener("click", () => go(UNSELECTED));
  byId("theme").addEventListener("click", switchTheme);
  byId("keys").addEventListener("click", () => helpDialog.showModal());
  addEventListener("keydown", onKey);
  addEventListener("scroll", noteScroll, { capture: true });
  addEventListener("resize", renderPage);
  SYSTEM_DARK.addEventListener("change", renderPage);
  history.scrollRestoration = "manual";
  follow(renderPage, noteScroll, { inverted: profile.inverted ? "1" : "" });
}

startPage();
