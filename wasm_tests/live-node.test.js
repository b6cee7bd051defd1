// The Web Audio node, from a copy of the library on another origin and from a bundle, under a strict policy.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchChromium, launchFirefox, serve } from './support/browser.js';
import { scene, sdr } from './support/signals.js';

const { mix, images } = scene({ seconds: 8 });
const folder = mkdtempSync(join(tmpdir(), 'unbraid-live-'));
const cdn = createServer((request, response) => {
  const type = request.url.endsWith('.js') ? 'text/javascript' : 'application/wasm';
  response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*' });
  response.end(readFileSync(join('dist/lib', request.url)));
});
let host;

function writePage(name, library, origin = '') {
  const policy = `default-src 'self' ${origin}; script-src 'self' 'wasm-unsafe-eval' ${origin}`;
  writeFileSync(
    join(folder, `${name}.js`),
    `import { createLiveNode } from ${JSON.stringify(library)}; window.createLiveNode = createLiveNode;`,
  );
  writeFileSync(
    join(folder, `${name}.html`),
    `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">
     <script type="module" src="./${name}.js"></script>`,
  );
}

beforeAll(async () => {
  await new Promise((listening) => cdn.listen(0, '127.0.0.1', listening));
  const origin = `http://127.0.0.1:${cdn.address().port}`;
  writePage('remote', `${origin}/index.js`, origin);
  writePage('index', resolve('dist/lib/index.js'));
  await build({ configFile: false, root: folder, base: './', logLevel: 'error', worker: { format: 'es' } });
  host = await serve(folder);
});

afterAll(async () => {
  cdn.close();
  await host.close();
  rmSync(folder, { recursive: true });
});

/** In the page: plays the channels through the node, and returns its outputs. */
async function render(channels) {
  const context = new OfflineAudioContext(2, channels[0].length, 16000);
  const buffer = context.createBuffer(2, channels[0].length, 16000);
  for (const [m, channel] of channels.entries()) buffer.getChannelData(m).set(channel);
  const player = new AudioBufferSourceNode(context, { buffer });
  const merger = new ChannelMergerNode(context, { numberOfInputs: 2 });
  const node = await window.createLiveNode(context);
  player.connect(node);
  for (const n of [0, 1]) node.connect(merger, n, n);
  merger.connect(context.destination);
  player.start();
  const rendered = await context.startRendering();
  node.close();
  return [0, 1].map((n) => [...rendered.getChannelData(n).subarray(node.delay)]);
}

describe.each([
  ['Chromium', launchChromium],
  ['Firefox', launchFirefox],
])('%s', (_, launch) => {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser.close());

  test.each([
    ['another origin', 'remote.html'],
    ['a bundle', 'dist/index.html'],
  ])('the node separates, loaded from %s', async (_, path) => {
    const page = await browser.newPage();
    await page.goto(host.url + path);
    const tracks = await page.evaluate(
      render,
      mix.channels.map((channel) => [...channel]),
    );
    const late = (signal) => Float32Array.from(signal.slice(80000, tracks[0].length));
    for (const image of images) {
      const scores = tracks.flatMap((track) => image.map((heard) => sdr(late(heard), late(track))));
      expect(Math.max(...scores)).toBeGreaterThan(8);
    }
  });
});
