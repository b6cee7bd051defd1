import { readAudio } from 'unbraid';
import { expect, test } from 'vitest';
import { scene, sdr } from '../support/signals.js';
import {
  button,
  choose,
  download,
  looped,
  soon,
  tracksDrawn,
  unzip,
  useChromium,
  wavFile,
} from './studio.js';

const open = useChromium();
const RATE = 48000;
/** Past what the page keeps in memory, both for the tracks and for one download. */
const LENGTH = 170 * RATE;
const { mix, images } = scene({ kind: 'gains', seconds: 10, sampleRate: RATE });
const long = await wavFile(
  'long.wav',
  { ...mix, channels: mix.channels.map((channel) => looped(channel, 0, LENGTH)) },
  { bitDepth: 16 },
);

/** The number of files in each of the page's folders on disk. */
const stored = (page) =>
  page.evaluate(async () => {
    const folders = await Array.fromAsync((await navigator.storage.getDirectory()).values());
    return Promise.all(folders.map(async (folder) => (await Array.fromAsync(folder.keys())).length));
  });

test('a long file goes to disk, pages in to be drawn and played, and is cleaned up', async () => {
  const page = await open();
  await choose(page, long);
  await tracksDrawn(page);
  expect((await stored(page))[0]).toBeGreaterThan(0);

  const ruler = page.getByRole('slider', { name: 'Playhead' });
  for (const key of ['End', 'ArrowLeft', '+', '+', '+', '+', 'Space']) await ruler.press(key);
  await soon(async () => Number(await ruler.getAttribute('aria-valuenow'))).toBeGreaterThan(167);
  await tracksDrawn(page);

  const entries = Object.values(unzip((await download(page, 'Download all')).bytes));
  for (const n of [0, 1]) {
    const [track] = (await readAudio(entries[n])).channels;
    expect(track.length).toBe(LENGTH);
    expect(sdr(looped(images[n][n], 0, LENGTH), track)).toBeGreaterThan(15);
  }

  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByText('Choose a recording').waitFor();
  await choose(page, await wavFile('short.wav', scene({ kind: 'gains', seconds: 2 }).mix));
  // The zip stays while the browser may be copying it, and the other tab has left this one's folder alone.
  await soon(() => stored(page)).toEqual([1]);
  await page.close();
  await other.reload();
  await soon(() => stored(other).catch(() => 'changing')).toEqual([]);
});

test('a full disk gives a message, and leaves nothing behind', async () => {
  const page = await open();
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', {
    origin: new URL(page.url()).origin,
    quotaSize: 6e6,
  });
  await choose(page, long);
  await page.getByRole('alert').getByText('The disk is full').waitFor();
  expect(await button(page, 'Download source 1').count()).toBe(0);
  await soon(() => stored(page)).toEqual([0]);
});
