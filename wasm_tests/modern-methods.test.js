import { learn, separate } from 'unbraid';
import { describe, expect, test } from 'vitest';
import { energy, meanSdr, randomNumbers, scene, sum } from './support/signals.js';

const room = scene({ seconds: 4 });
const allFinite = ({ sources }) => sources.every(({ channels }) => channels[0].every(Number.isFinite));

/** Twice the rate and nothing in the new upper band, by a windowed sinc. */
function doubled(signal) {
  const taps = Array.from({ length: 128 }, (_, k) => {
    const x = Math.PI * (k - 63.5);
    return (Math.sin(x) / x) * Math.cos(x / 128) ** 4;
  });
  return Float32Array.from({ length: 2 * signal.length }, (_, t) =>
    t % 2 ? taps.reduce((total, tap, k) => total + tap * (signal[(t >> 1) + k - 63] ?? 0), 0) : signal[t / 2],
  );
}
const doubledImages = room.images.map((image) => image.map(doubled));

describe.each(['auxiva', 'ilrma', 'fastmnmf'])('%s', (method) => {
  test('separates two talkers in a room into images that sum to the mixture', async () => {
    const result = await separate(room.mix, { method, images: true });
    expect(meanSdr(room.images, result)).toBeGreaterThan(9);
    const total = sum(result.sources.map(({ channels }) => channels[1]));
    const error = total.map((sample, t) => sample - room.mix.channels[1][t]);
    expect(energy(error)).toBeLessThan(1e-8 * energy(total));
  });

  test('its cost falls', async () => {
    const [curve] = (await separate(room.mix, { method, iterations: 20 })).learned.convergence;
    expect(curve).toHaveLength(21);
    expect(curve[20]).toBeLessThan(curve[6]);
    for (let step = 9; step <= 20; step++) expect(curve[step]).toBeLessThan(curve[step - 1] + 1e-3);
  });

  test.each([
    [3, 3],
    [4, 2],
  ])('works with %i microphones and %i talkers', async (microphones, sources) => {
    const { mix, images } = scene({ microphones, sources, seconds: 4 });
    const result = await separate(mix, { method, sources, windowSize: 2048, iterations: 30 });
    expect(result.sources).toHaveLength(sources);
    expect(meanSdr(images, result)).toBeGreaterThan(7);
  });

  test('an empty upper band costs under 1 dB', async () => {
    const channels = [0, 1].map((m) => sum(doubledImages.map((image) => image[m])));
    const clean = meanSdr(room.images, await separate(room.mix, { method }));
    const wide = meanSdr(doubledImages, await separate({ channels, sampleRate: 32000 }, { method }));
    expect(wide).toBeGreaterThan(clean - 1);
  });

  test('gives the same samples on three threads as on one', async () => {
    const run = (threads) => separate(room.mix, { method, threads, iterations: 8 });
    const [alone, shared] = [await run(1), await run(3)];
    const bytes = ({ sources }) =>
      Buffer.concat(sources.map(({ channels }) => Buffer.from(channels[0].buffer)));
    expect(bytes(shared).equals(bytes(alone))).toBe(true);
  });

  test.each([
    [2, 1, 8000],
    [5, 5, 44100],
    [16, 16, 8000],
    [16, 2, 8000],
  ])(
    'stays finite on 0.25 s of tones, %i channels, %i sources, %i Hz',
    async (count, sources, sampleRate) => {
      const random = randomNumbers(count);
      const channels = Array.from({ length: count }, (_, m) =>
        Float32Array.from(
          { length: sampleRate / 4 },
          (_, t) => Math.sin(0.1 * t + m) + Math.sin(0.05 * t * (m + 3)) + 1e-5 * random(),
        ),
      );
      expect(allFinite(await separate({ channels, sampleRate }, { method, sources }))).toBe(true);
    },
  );

  test('its model separates the next take', async () => {
    const { mix, images } = scene({ seconds: 8 });
    const take = (signals, start) => signals.map((signal) => signal.slice(start, start + 64000));
    const model = await learn({ ...mix, channels: take(mix.channels, 0) }, { method });
    const result = await separate({ ...mix, channels: take(mix.channels, 64000) }, { model });
    expect(
      meanSdr(
        images.map((image) => take(image, 64000)),
        result,
      ),
    ).toBeGreaterThan(8);
  });
});

test('auxiva separates with the Gaussian density too', async () => {
  const result = await separate(room.mix, { method: 'auxiva', density: 'gauss' });
  expect(meanSdr(room.images, result)).toBeGreaterThan(12);
});

test('fastmnmf takes more talkers than microphones', async () => {
  const { mix, images } = scene({ sources: 3, seconds: 4 });
  const result = await separate(mix, { method: 'fastmnmf', sources: 3, windowSize: 2048 });
  expect(result.sources).toHaveLength(3);
  const untouched = meanSdr(images, { sources: [mix] });
  expect(meanSdr(images, result)).toBeGreaterThan(untouched + 1);
});
