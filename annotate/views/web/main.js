// SPDX-License-Identifier: GPL-2.0-or-later
// The page's frame: header, tabs, search and keys. It hands the rest to the current view.

import { byId, fill, make } from "./dom.js";
import { flameView } from "./flame.js";
import { growthText } from "./graph.js";
import { currentScope, exactCost, profile } from "./profile.js";
import { sourceView } from "./source.js";
import { adjust, follow, go, state } from "./state.js";
import { tableView } from "./table.js";
import { SYSTEM_DARK, applyTheme, isDark } from "./theme.js";
import { timelineView } from "./timeline.js";
import { hideTip } from "./tip.js";

/**
 * @typedef {object} View
 * @property {() => {found: string, note: string}} render says what the search found, and what
 *   is left out
 * @property {(key: string) => boolean} [key] says whether it used the key
 */

const UNZOOMED = { zoom: "", frame: "" };
const UNSELECTED = { ...UNZOOMED, window: "", range: "", track: "", box: "" };

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const scopeList = /** @type {HTMLSelectElement} */ (byId("scope"));
const helpDialog = /** @type {HTMLDialogElement} */ (byId("help"));

const TABS = [
  { name: "flame", view: flameView, wanted: true },
  { name: "timeline", view: timelineView, wanted: Boolean(profile.timeline) },
  { name: "lines", view: tableView("lines"), wanted: true },
  { name: "loops", view: tableView("loops"), wanted: Boolean(profile.scopes[0].loops) },
  { name: "functions", view: tableView("functions"), wanted: true },
  { name: "source", view: sourceView, wanted: true },
].filter((tab) => tab.wanted);

function currentTab() {
  return TABS.find((tab) => tab.name === state.view) ?? TABS[0];
}

/** @param {string} view */
function openTab(view) {
  // The flame graph and the timeline's range graph each mean their own frames by a zoom.
  const crosses = (view === "timeline") !== (state.view === "timeline");
  go({ view, sort: "", ...(crosses && UNZOOMED) });
}

/** @param {boolean} inverted */
function setInverted(inverted) {
  go({ inverted: inverted ? "1" : "", ...UNZOOMED });
}

function switchTheme() {
  go({ theme: isDark(state.theme) ? "light" : "dark" });
}

function renderHeader() {
  const scope = currentScope();
  const { before, total } = scope;
  const growth =
    before !== undefined &&
    make("b", total > before ? "grew" : total < before ? "shrank" : "", growthText(before, total));
  fill(byId("total"), [exactCost(total, scope), growth]);
  fill(
    byId("caveats"),
    scope.caveats.map((text) => make("p", "", text)),
  );
  for (const { name } of TABS) byId(`tab-${name}`).ariaCurrent = `${name === currentTab().name}`;
  byId("top-down").ariaPressed = `${!state.inverted}`;
  byId("inverted").ariaPressed = `${Boolean(state.inverted)}`;
  scopeList.value = scope.id;
  if (searchBox.value !== state.search) searchBox.value = state.search;
}

function renderPage() {
  const { name, view } = currentTab();
  if (document.body.dataset.view !== name) hideTip();
  document.body.dataset.view = name;
  applyTheme(state.theme);
  renderHeader();
  const { found, note } = view.render();
  byId("found").textContent = found;
  byId("note").textContent = `${note} ${profile.note}`.trim();
}

/** @param {string} key */
function pageKey(key) {
  const tab = TABS[Number(key) - 1];
  if (tab) openTab(tab.name);
  else if (key === "/") searchBox.select();
  else if (key === "Escape") go(state.search ? { search: "" } : UNSELECTED);
  else if (key === "i") setInverted(!state.inverted);
  else if (key === "t") switchTheme();
  else if (key === "?") helpDialog.showModal();
  else return currentTab().view.key?.(key) ?? false;
  return true;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || helpDialog.open) return;
  if (target === scopeList || (key === "Enter" && target instanceof HTMLButtonElement)) return;
  if (target === searchBox) {
    if (key === "Enter" || key === "Escape") searchBox.blur();
    if (key !== "Escape" || !state.search) return;
  }
  if (!pageKey(key)) return;
  event.preventDefault();
  // Enter now belongs to the frame that the arrows reached, not to a button clicked earlier.
  if (key.startsWith("Arrow") && target instanceof HTMLElement) target.blur();
}

function startPage() {
  document.title = `${profile.command} – Flamegrind`;
  document.body.classList.toggle("comparing", profile.scopes[0].before !== undefined);
  byId("command").textContent = byId("command").title = profile.command;
  for (const { name } of TABS) {
    byId(`tab-${name}`).hidden = false;
    byId(`tab-${name}`).addEventListener("click", () => openTab(name));
  }
  scopeList.append(...profile.scopes.map(({ name, id }) => new Option(name, id)));
  scopeList.hidden = profile.scopes.length < 2;
  scopeList.addEventListener("change", () =>
    go({ scope: scopeList.value, track: "", ...UNZOOMED }),
  );
  searchBox.addEventListener("input", () => adjust({ search: searchBox.value, line: "" }));
  byId("top-down").addEventListener("click", () => setInverted(false));
  byId("inverted").addEventListener("click", () => setInverted(true));
  byId("reset").addEventListener("click", () => go(UNSELECTED));
  byId("theme").addEventListener("click", switchTheme);
  byId("keys").addEventListener("click", () => helpDialog.showModal());
  addEventListener("keydown", onKey);
  addEventListener("resize", renderPage);
  SYSTEM_DARK.addEventListener("change", renderPage);
  follow(renderPage);
}

startPage();
