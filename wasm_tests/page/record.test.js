import { readAudio } from 'unbraid';
import { describe, expect, test } from 'vitest';
import { scene, sdr } from '../support/signals.js';
import {
  button,
  download,
  downloadAudio,
  expectAccessible,
  expectCaptured,
  looped,
  offsetOf,
  soon,
  tracksDrawn,
  unzip,
  useChromium,
  wavFile,
} from './studio.js';

const halved = (channels) => channels.map((channel) => channel.map((sample) => sample / 2));
/** With enough bleed that neither channel passes for a separated track. */
const bled = (channels) => channels.map((own, m) => own.map((x, t) => 0.7 * x + 0.3 * channels[1 - m][t]));
const apart = scene({ kind: 'delays', seconds: 8, sampleRate: 44100 });
const mix = { ...apart.mix, channels: bled(apart.mix.channels) };
const images = apart.images.map(bled);

/** A browser whose microphone plays these channels, over and over. */
const useMicrophone = (name, channels) =>
  useChromium(async () => [
    '--use-fake-device-for-media-stream',
    `--use-file-for-fake-audio-capture=${await wavFile(name, { ...mix, channels }, { bitDepth: 16 })}`,
  ]);

async function turnOn(page, screen = 'Record') {
  await page.getByRole('navigation').getByRole('link', { name: screen }).click();
  await button(page, 'Turn on the microphone').click();
}

const recorded = (page, seconds) =>
  soon(async () => Number((await page.getByRole('timer').textContent()).slice(2))).toBeGreaterThanOrEqual(
    seconds,
  );

describe('with a stereo microphone', () => {
  const played = halved(mix.channels);
  const open = useMicrophone('stereo.wav', played);
  const permissions = ['microphone'];

  test('a take holds the two channels as they were played, and separates', async () => {
    const page = await open({ permissions });
    await turnOn(page);
    await page.getByText('2 independent channels').waitFor();
    await soon(() => page.getByLabel('Level of channel 2').evaluate(({ value }) => value)).toBeGreaterThan(
      -40,
    );
    await expectAccessible(page);
    await button(page, 'Start recording').click();
    await recorded(page, 4);
    await button(page, 'Stop recording').click();

    const { channels } = await downloadAudio(page, 'Save Take 1');
    const score = expectCaptured(channels, played, 44100);
    await button(page, 'Separate Take 1').click();
    await tracksDrawn(page);
    const tracks = [];
    for (const n of [1, 2]) tracks.push(...(await downloadAudio(page, `Download source ${n}`)).channels);
    expect(score(images, tracks)).toBeGreaterThan(score(images, channels) + 6);
  });

  test('Live separates as it listens, and records the tracks', async () => {
    const page = await open({ permissions });
    await turnOn(page, 'Live');
    await button(page, 'Listen to talker 2').click();
    await soon(() => page.getByLabel('Level of talker 2').evaluate(({ value }) => value)).toBeGreaterThan(
      -40,
    );
    await button(page, 'Record the tracks').click();
    await recorded(page, 7);
    const lit = (canvas) =>
      canvas
        .getContext('2d')
        .getImageData(300, 0, 200, 124)
        .data.some((value, i) => i % 4 === 0 && value > 150);
    expect(await page.locator('.lane canvas').first().evaluate(lit)).toBe(true);
    await button(page, 'Stop recording').click();
    await expectAccessible(page);

    const files = Object.values(unzip((await download(page, 'Save Live take 1')).bytes));
    const tracks = await Promise.all(files.map(async (bytes) => (await readAudio(bytes)).channels[0]));
    expect(tracks).toHaveLength(2);
    // The device may drop samples at any moment, so the best of the last three stretches counts.
    const size = 1.5 * 44100;
    const stretches = tracks.flatMap((track) => [1, 2, 3].map((i) => track.slice(-i * size).slice(0, size)));
    for (const image of images.map(halved)) {
      const scores = image.flatMap((heard) =>
        stretches.map((stretch) => sdr(looped(heard, offsetOf(stretch, heard), size), stretch)),
      );
      expect(Math.max(...scores)).toBeGreaterThan(8);
    }

    await turnOn(page, 'Record');
    await button(page, 'Turn off').click();
    await button(page, 'Turn on the microphone').waitFor();
  });

  test('an unplugged device keeps the take, which is not lost without a question', async () => {
    const keepStream = () => {
      const original = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (constraints) =>
        (window.stream = await original(constraints));
    };
    const page = await open({ permissions, prepare: (blank) => blank.addInitScript(keepStream) });
    await turnOn(page);
    await button(page, 'Start recording').click();
    await recorded(page, 1);
    await page.evaluate(() => window.stream.getTracks()[0].dispatchEvent(new Event('ended')));
    await page.getByRole('alert').getByText('disconnected').waitFor();

    await button(page, 'Discard Take 1').click();
    await expectAccessible(page);
    await button(page, 'Keep it').click();
    const [question] = await Promise.all([
      page.waitForEvent('dialog'),
      page.close({ runBeforeUnload: true }),
    ]);
    expect(question.type()).toBe('beforeunload');
    await question.dismiss();
    expect((await downloadAudio(page, 'Save Take 1')).channels[0].length).toBeGreaterThanOrEqual(44100);
    await button(page, 'Discard Take 1').click();
    expect(await page.getByText('Take 1').count()).toBe(0);
  });

  test('denied permission says what to do', async () => {
    const page = await open({ permissions: [] });
    await turnOn(page);
    await page.getByRole('alert').getByText('Allow it in the site settings').waitFor();
  });
});

describe('with one microphone on both channels', () => {
  const open = useMicrophone('copies.wav', [mix.channels[0], halved(mix.channels)[0]]);

  test('the page says so before a take is wasted', async () => {
    const page = await open({ permissions: ['microphone'] });
    await turnOn(page);
    await page.getByRole('alert').getByText('Only one independent channel').waitFor();
  });
});
