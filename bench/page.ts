// Times the built page in Chromium, on Linux:
// npm run bench:page -- [--only size,clip,memory,threads,long] [--podcast FILE] [--long FILE]
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { chromium, type Page, type Request } from 'playwright-core';
import { openAudio, writeWav } from 'unbraid';
// @ts-expect-error Plain JavaScript, shared with the tests.
import { chromiumPath, serve } from '../wasm_tests/support/browser.js';
// @ts-expect-error Plain JavaScript, shared with the tests.
import { scene } from '../wasm_tests/support/signals.js';

const { values: given } = parseArgs({
  options: { podcast: { type: 'string' }, long: { type: 'string' }, only: { type: 'string' } },
});
const folder = mkdtempSync(join(tmpdir(), 'unbraid-bench-'));
const server = await serve('dist', { base: '/' });
// A real profile, because a private one keeps its "disk" in memory.
const context = await chromium.launchPersistentContext(join(folder, 'profile'), {
  executablePath: chromiumPath(),
  serviceWorkers: 'block',
});
const system = await context.browser()?.newBrowserCDPSession();
context.setDefaultTimeout(0);
await context.addInitScript(`
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    longestTask = Math.max(longestTask, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });`);

const report = (name: string, value: number, unit: string) =>
  console.log(`${name.padEnd(58)} ${value.toFixed(unit === '×' ? 2 : 0).padStart(8)} ${unit}`);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function sceneFile(name: string, options: object): Promise<string> {
  writeFileSync(join(folder, name), await writeWav(scene(options).mix));
  return join(folder, name);
}

/** Proportional set sizes in MB: of the largest renderer, which is the tab with its workers, and of all processes. */
async function memory(): Promise<{ tab: number; browser: number }> {
  const { processInfo = [] } = (await system?.send('SystemInfo.getProcessInfo')) ?? {};
  const sizes = processInfo.map(({ id, type }) => ({
    type,
    size: Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, 'utf8'))?.[1]) * 1024e-6,
  }));
  return {
    tab: Math.max(...sizes.filter(({ type }) => type === 'renderer').map(({ size }) => size)),
    browser: sizes.reduce((total, { size }) => total + size, 0),
  };
}

async function inTab<T>(path: string, work: (page: Page) => Promise<T>, cores?: number): Promise<T> {
  const page = await context.newPage();
  if (cores)
    await page.addInitScript(`Object.defineProperty(navigator, 'hardwareConcurrency', { value: ${cores} })`);
  await page.goto(server.url + path);
  return work(page).finally(() => page.close());
}

/** Milliseconds from choosing the file until the tracks can be played, and until they are drawn. */
async function separateInPage(page: Page, file: string): Promise<{ playable: number; drawn: number }> {
  await page.evaluate(`void (window.timing = new Promise((resolve, reject) => addEventListener('change', () => {
    const [start, find] = [performance.now(), (selector) => document.querySelector(selector)];
    const old = find('[aria-label="Download source 1"]');
    let playable;
    new MutationObserver((_, observer) => {
      if (find('[role=alert]')) reject(new Error(find('[role=alert]').textContent));
      if ([null, old].includes(find('[aria-label="Download source 1"]'))) return;
      playable ??= performance.now() - start;
      if (find('[aria-busy=true]')) return;
      observer.disconnect();
      resolve({ playable, drawn: performance.now() - start });
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  }, { capture: true, once: true })))`);
  await page.locator('input[type=file]').first().setInputFiles(file);
  return page.evaluate('timing');
}

/** In a new tab too, so that both sides pay for starting the workers. */
function separateAlone(file: string): Promise<number> {
  return inTab('site/licences.txt', (page) =>
    page.evaluate(`(async () => {
    const { readAudio, separate } = await import('/lib/index.js');
    const mix = await readAudio(Uint8Array.fromBase64('${readFileSync(file).toString('base64')}'));
    const start = performance.now();
    await separate(mix);
    return performance.now() - start;
  })()`),
  );
}

async function zipTime(page: Page): Promise<number> {
  const start = performance.now();
  await Promise.all([
    page.waitForEvent('download').then((download) => download.path()),
    page.getByText('Download all').click(),
  ]);
  return performance.now() - start;
}

async function reportRun(name: string, page: Page, file: string): Promise<number> {
  const { playable, drawn } = await separateInPage(page, file);
  report(`${name}: to playable tracks`, playable, 'ms');
  report(`${name}: spectrograms after that`, drawn - playable, 'ms');
  report(`${name}: zip export`, await zipTime(page), 'ms');
  report(`${name}: longest main-thread task (0 if under 50)`, await page.evaluate('longestTask'), 'ms');
  return playable;
}

const clip = await sceneFile('clip.wav', { sources: 3, seconds: 10 });

const parts: Record<string, () => Promise<unknown>> = {
  async size() {
    const files = readdirSync('dist/site', { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const paths = files
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((path) => !path.includes('voices'));
    const kilobytes = (list: string[]) =>
      list.reduce((total, path) => total + gzipSync(readFileSync(path)).length, 0) / 1000;
    report('Site without the voices, gzipped', kilobytes(paths), 'kB');
    const asked: string[] = [];
    const note = (request: Request) => asked.push(request.url());
    context.on('request', note);
    await inTab('site/', (page) => separateInPage(page, clip));
    context.off('request', note);
    const used = paths.filter(
      (path) => /index\.html$/.test(path) || asked.some((url) => url.endsWith(basename(path))),
    );
    report('Of that, what separating a WAV file loads', kilobytes(used), 'kB');
  },

  async clip() {
    const [alone, whole]: number[][] = [[], []];
    for (let i = 0; i < 5; i++) {
      alone.push(await separateAlone(clip));
      whole.push((await inTab('site/', (page) => separateInPage(page, clip))).playable);
    }
    report('10 s stereo: separate alone, median of 5', median(alone), 'ms');
    report('10 s stereo: what the page adds', median(whole) - median(alone), 'ms');
    await inTab('site/', (page) => reportRun('10 s stereo', page, clip));
  },

  memory: () =>
    inTab('site/', async (page) => {
      for (let run = 1; run <= 20; run++) {
        await separateInPage(page, clip);
        if (run > 1 && run % 5 > 0) continue;
        await page.requestGC();
        report(`Memory of the tab after run ${run}, garbage collected`, (await memory()).tab, 'MB');
      }
    }),

  async threads() {
    const podcast = given.podcast ?? (await sceneFile('podcast.wav', { seconds: 60, sampleRate: 48000 }));
    const one = await inTab('site/', (page) => separateInPage(page, podcast), 1);
    const two = await inTab('site/', (page) => reportRun('Podcast', page, podcast), 2);
    report('Podcast: two threads against one', one.playable / two, '×');
  },

  async long() {
    const file = given.long;
    if (!file) return console.log('For a long file, give --long FILE.');
    const { length, sampleRate, close } = await openAudio(file);
    close();
    await inTab('site/', async (page) => {
      const samples = [await memory()];
      // A process may end between being listed and being measured.
      const timer = setInterval(
        () =>
          memory().then(
            (sample) => samples.push(sample),
            () => {},
          ),
        500,
      );
      const playable = await reportRun('Long file', page, file).finally(() => clearInterval(timer));
      report('Long file: against real time', (1000 * length) / sampleRate / playable, '×');
      for (const part of ['tab', 'browser'] as const) {
        report(`Long file: memory of the ${part} before`, samples[0][part], 'MB');
        report(
          `Long file: memory of the ${part} at most`,
          Math.max(...samples.map((sample) => sample[part])),
          'MB',
        );
      }
    });
  },
};

try {
  for (const name of given.only?.split(',') ?? Object.keys(parts)) await parts[name]();
} finally {
  await Promise.all([context.close(), server.close()]);
  rmSync(folder, { recursive: true });
}
