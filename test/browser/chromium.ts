import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

function findChromium() {
  const { CHROMIUM, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = (CHROMIUM ? [CHROMIUM] : onPath).find(existsSync);
  if (found) return found;
  throw new Error(
    CHROMIUM
      ? `CHROMIUM is ${CHROMIUM}, where there is no file. Give the browser's full path.`
      : `None of ${NAMES.join(', ')} is on PATH. Install one (apt-get install chromium), or give its path in CHROMIUM.`,
  );
}

/** Runs one browser for the suite. Gives a function that opens a page until the test ends. */
export function useChromium(args: string[] = []) {
  // Launched by the first test: were a hook to fail, vitest would count the tests as skipped.
  let browser: Awaited<ReturnType<typeof chromium.launch>> | undefined;
  afterAll(() => browser?.close());
  return async (options = {}) => {
    browser ??= await chromium.launch({ executablePath: findChromium(), args });
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    return page;
  };
}
