// SPDX-License-Identifier: GPL-2.0-or-later
// Runs Playwright calls for browser.py: one JSON request a line in, one JSON reply a line out.

import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

const [engine, executablePath, options] = process.argv.slice(2);

// Playwright turns off most of each browser's background traffic. These do the rest.
const OFFLINE_CHROMIUM = ["--disable-gpu", "--disable-quic"];
const OFFLINE_FIREFOX = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

// The channel makes Playwright drive a stock Firefox, through WebDriver BiDi.
const browser = await (engine === "firefox"
  ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: OFFLINE_FIREFOX })
  : chromium.launch({ executablePath, args: OFFLINE_CHROMIUM }));
const page = await browser.newPage(JSON.parse(options));
page.setDefaultTimeout(30000);

const errors = [];
const requests = [];
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
page.on("pageerror", (error) => errors.push(String(error.stack || error)));
page.on("request", (request) => requests.push(request.url()));
page.on("dialog", (dialog) => {
  errors.push(`dialog: ${dialog.message()}`);
  dialog.dismiss();
});

let session;

// Milliseconds of CPU time that the page's thread has taken since the first call. Chromium only.
async function threadTime() {
  if (!session) {
    session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
  }
  const { metrics } = await session.send("Performance.getMetrics");
  return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
}

const root = {
  page,
  threadTime,
  takeErrors: () => errors.splice(0),
  requests: () => requests.splice(0),
};

// Handles, responses and screenshots cannot cross the pipe, and come back as null.
function isPlain(value) {
  const kind = value?.constructor;
  return typeof value !== "object" || kind === Object || kind === Array;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { path, values } = JSON.parse(line);
  try {
    const owner = path.slice(0, -1).reduce((object, name) => object[name], root);
    const result = await owner[path.at(-1)](...values);
    console.log(JSON.stringify({ result: isPlain(result) ? result : null }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await browser.close();
