// A back end and a browser to look at it. The environment chooses them:
//
// - BEZZEL is the program that serves the page. With SITE, the page is that static folder instead.
// - BROWSER is `chromium` or `firefox`, and BROWSER_PATH is its program if that is not Debian's.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { startHost } from "./host.js";
import { installSpy } from "./spy.js";
import { DESKTOP } from "./views.js";

const PROGRAM = process.env.BEZZEL ?? fileURLToPath(new URL("../../target/debug/bezzel", import.meta.url));
export const { SITE, BROWSER = "chromium", BROWSER_PATH } = process.env;

const BROWSERS = {
  chromium: {
    launch: () => chromium.launch({ executablePath: BROWSER_PATH ?? "/usr/bin/chromium" }),
    options: { permissions: ["clipboard-read", "clipboard-write"] },
  },
  // Firefox as it is released is driven by WebDriver BiDi. From 1.65, Playwright sends a command that the ESR lacks.
  firefox: {
    launch: () =>
      firefox.launch({
        channel: "moz-firefox",
        executablePath: BROWSER_PATH ?? "/usr/bin/firefox-esr",
        firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
      }),
  },
};

export const launch = () => BROWSERS[BROWSER].launch();

export async function serve(flags = [], env = {}) {
  const server = spawn(PROGRAM, ["serve", "--port", "0", ...flags], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  return { address: `${address}/`, pid: server.pid, stop: () => server.kill() };
}

export async function start() {
  const [{ address, pid, stop }, browser] = await Promise.all([SITE ? startHost(SITE) : serve(), launch()]);
  // A new tab takes longer than most tests, so they share one.
  const page = await browser.newPage(BROWSERS[BROWSER].options);
  page.setDefaultTimeout(60_000);
  let faults = [];
  // Firefox logs an uncaught `undefined` when a worker is ended while it runs WebAssembly.
  page.on("pageerror", ({ message }) => (SITE && message === "undefined") || faults.push(message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on(
    "request",
    (request) =>
      /^http/.test(request.url()) && !request.url().startsWith(new URL(address).origin) && faults.push(request.url()),
  );
  await page.addInitScript(installSpy);

  /** Loads the page afresh. The state is an object of fields, or the end of a link from its `#`. */
  const open = async (state = {}, { viewport = DESKTOP } = {}) => {
    await page.goto(`${address}icon.svg`);
    await page.evaluate(() => localStorage.clear());
    await page.setViewportSize(viewport);
    faults = [];
    await page.goto(`${address}${typeof state === "string" ? state : `#${new URLSearchParams(state)}`}`);
    await page.locator(".view:not([hidden]) :is(#canvas, #plane) > *").first().waitFor({ state: "attached" });
    return { page, faults };
  };
  return { pid, open, stop: () => browser.close().finally(stop) };
}
