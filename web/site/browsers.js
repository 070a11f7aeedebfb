// The browsers in which the site is tested and timed. CHROMIUM and FIREFOX name other programs than Debian's.

import { chromium, firefox } from "playwright-core";

const { CHROMIUM = "/usr/bin/chromium", FIREFOX = "/usr/bin/firefox-esr" } = process.env;

export const BROWSERS = {
  Chromium: () => chromium.launch({ executablePath: CHROMIUM }),
  Firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX }),
};

/** A page with no cache and no service worker. Firefox cannot emulate media features, so none is asked for. */
export const newPage = (browser) =>
  browser.newPage({ colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null });
