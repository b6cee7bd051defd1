// The theses' methods that can take more sources than microphones.
import { separate } from 'unbraid';
import { describe, expect, test } from 'vitest';
import { energy, meanSdr, scene, sum, voice } from './support/signals.js';

/** `paths` is [source][microphone] of [gain, delay in whole samples]. */
function anechoic(paths, sampleRate = 16000) {
  const images = paths.map((path, n) => {
    const dry = voice(n + 1, 4, sampleRate);
    return path.map(([gain, delay]) => dry.map((_, t) => gain * (dry[t - delay] ?? 0)));
  });
  return {
    mix: { channels: paths[0].map((_, m) => sum(images.map((image) => image[m]))), sampleRate },
    images,
  };
}

/** Three sources in stereo, from the second microphone's gains and delays. */
const stereo = (seconds, sampleRate) =>
  anechoic(
    seconds.map((second) => [[1, 0], second]),
    sampleRate,
  );

const ascending = (values) => values.toSorted((a, b) => a - b);

describe('ssp', () => {
  const ratios = [-0.5, 0.6, 2];
  const { mix, images } = stereo(ratios.map((gain) => [gain, 0]));

  test('finds the mixing matrix', async () => {
    const [first, second] = (await separate(mix, { method: 'ssp', sources: 3 })).learned.mixingMatrix;
    const levels = Math.sqrt(energy(mix.channels[1]) / energy(mix.channels[0]));
    const found = ascending(first.map((gain, n) => (levels * second[n]) / gain));
    for (const [n, ratio] of ratios.entries()) expect(found[n]).toBeCloseTo(ratio, 1);
  });

  test('recovers best by default, and worst by the pseudo-inverse', async () => {
    const score = async (recovery) =>
      meanSdr(images, await separate(mix, { method: 'ssp', sources: 3, recovery }));
    const [wiener, l1, inverse] = [await score(undefined), await score('l1'), await score('pseudo-inverse')];
    expect(wiener).toBeGreaterThan(l1);
    expect(l1).toBeGreaterThan(10);
    expect(inverse).toBeLessThan(l1 - 3);
    expect(inverse).toBeGreaterThan(0);
  });
});

describe('in a room with three voices and two microphones', () => {
  const { mix, images } = scene({ sources: 3, seconds: 8 });
  const score = async (options) => meanSdr(images, await separate(mix, { sources: 3, ...options }));

  test.each([
    { method: 'ssp-convolutive' },
    { method: 'ssp-convolutive', recovery: 'l1' },
    { method: 'ssp-convolutive', alignment: 'two-pass' },
    { method: 'capsnet' },
  ])('%o separates them', async (options) => {
    expect(await score(options)).toBeGreaterThan(4);
  });

  test('capsnet owes its result to routing', async () => {
    expect(await score({ method: 'capsnet' })).toBeGreaterThan(
      3 + (await score({ method: 'capsnet', iterations: 1 })),
    );
  });
});

describe.each(['bauss', 'duet'])('%s', (method) => {
  test.each([
    [16000, 1],
    [48000, 1],
    [48000, -1],
  ])('finds the delays at %i Hz with polarity %i', async (sampleRate, sign) => {
    const delays = [-1, 0, 1].map((delay) => (delay * sampleRate) / 16000);
    const { mix, images } = stereo(
      delays.map((delay) => [sign, delay]),
      sampleRate,
    );
    const result = await separate(mix, { method, sources: 3 });
    expect(meanSdr(images, result)).toBeGreaterThan(8);
    for (const [n, delay] of ascending(result.learned.delays[1]).entries()) {
      expect(Math.abs(delay - delays[n]) / sampleRate).toBeLessThan(0.1 / 16000);
    }
  });
});

describe('bauss', () => {
  // biome-ignore format: a table
  const { mix, images } = anechoic([
    [[1, 0], [0.7, 20], [-0.5, 9]],
    [[0.6, 0], [-1, -13], [0.8, 4]],
    [[0.5, 0], [0.6, 3], [1, -25]],
    [[0.8, 0], [-0.9, 31], [-0.7, 17]],
  ]);

  test.each(['euclidean', 'cityblock'])(
    'takes long delays and negative gains, by %s distance',
    async (distance) => {
      const result = await separate(mix, { method: 'bauss', sources: 4, distance });
      expect(ascending(result.learned.delays[1]).map(Math.round)).toEqual([-13, 3, 20, 31]);
      expect(meanSdr(images, result)).toBeGreaterThan(12);
    },
  );

  test('leaves the tracks of an overestimate silent, and says so', async () => {
    const result = await separate(mix, { method: 'bauss', sources: 6 });
    expect(meanSdr(images, result)).toBeGreaterThan(12);
    expect(result.sources.filter(({ channels }) => energy(channels[0]) < 1e-6)).toHaveLength(2);
    expect(result.warnings.join()).toContain('4 of the 6');
  });

  test('keeps fewer sources at a point as the power ratio falls', async () => {
    const left = async (powerRatio) =>
      energy((await separate(mix, { method: 'bauss', sources: 4, powerRatio })).residual.channels[0]);
    expect(await left(0.5)).toBeGreaterThan(10 * (await left(1)));
  });

  test('refuses too many subsets', async () => {
    const many = scene({ microphones: 8, sources: 8, seconds: 1 }).mix;
    await expect(separate(many, { method: 'bauss', sources: 16 })).rejects.toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('12870'),
    });
  });
});
