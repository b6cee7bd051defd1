// Signals as people really record them.
import { methods, separate } from 'unbraid';
import { describe, expect, test } from 'vitest';
import { meanSdr, randomNumbers, scene, sum } from './support/signals.js';

const scaled = (signal, gain) => signal.map((sample) => sample * gain);
const withGap = (signal, at) =>
  Float32Array.from([...signal.subarray(0, at), ...new Float32Array(20000), ...signal.subarray(at)]);
const hiss = (signal, level, random = randomNumbers(3)) => signal.map(() => level * (random() - 0.5));

/** `all` changes the channels of mixture and sources alike; `mixed` only the mixture's. */
const harmless = {
  'a dead channel': { all: (c) => [c[0], scaled(c[0], 0), c[1]], warning: /Channel 2 is dead/ },
  'a channel of hiss': { mixed: (c) => [...c, hiss(c[0], 1e-3)], warning: /Channel 3 is dead/ },
  'a copied channel': { all: (c) => [c[0], scaled(c[0], 0.5), c[1]], warning: /Channel 2 is a copy/ },
  'a mix-down channel': {
    all: (c) => [...c, c[0].map((x, t) => x + c[1][t])],
    warning: /Channel 3 is a copy or a mix/,
  },
  'a mix-down channel first': {
    all: (c) => [c[0].map((x, t) => x + c[1][t]), ...c],
    warning: /Channel 1 is a copy or a mix/,
  },
  'silence at the start': { all: (c) => c.map((channel) => withGap(channel, 0)) },
  'silence in the middle': { all: (c) => c.map((channel) => withGap(channel, 30000)) },
  'a DC offset': { mixed: (c) => c.map((channel) => channel.map((sample) => sample + 0.2)) },
  'a very low level': { all: (c) => c.map((channel) => scaled(channel, 1e-7)) },
  'a very high level': { all: (c) => c.map((channel) => scaled(channel, 1e9)) },
  'opposite polarity': { all: (c) => [c[0], scaled(c[1], -1)] },
  'gains 40 dB apart': { all: (c) => [scaled(c[0], 0.01), c[1]] },
};

describe.each(['auto', 'auxiva'])('%s', (method) => {
  const { mix, images } = scene({ seconds: 4 });
  const options = { method, sources: 2, threads: 1 };
  let clean;

  test.each(Object.entries(harmless))('gives the clean result with %s', async (_, change) => {
    const { all = (channels) => channels, mixed = all, warning } = change;
    clean ??= meanSdr(images, await separate(mix, options));
    const result = await separate({ ...mix, channels: mixed(mix.channels) }, options);
    expect(clean).toBeGreaterThan(6);
    expect(meanSdr(images.map(all), result)).toBeGreaterThan(clean - 1);
    expect(result.warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
  });
});

test('clipping works, with a warning', async () => {
  const { mix, images } = scene({ seconds: 4 });
  const limit = 0.4 * mix.channels[0].reduce((peak, sample) => Math.max(peak, sample));
  const channels = mix.channels.map((channel) =>
    channel.map((sample) => Math.max(-limit, Math.min(limit, sample))),
  );
  const result = await separate({ ...mix, channels }, { sources: 2 });
  expect(result.warnings).toContainEqual(expect.stringMatching(/Channel 1 is clipped/));
  expect(meanSdr(images, result)).toBeGreaterThan(8);
});

test.each(['auto', 'fullrank'])(
  '%s works with more sources than there are, with a warning',
  async (method) => {
    const { mix, images } = scene({ seconds: 8 });
    const result = await separate(mix, { method, sources: 4 });
    expect(result.sources).toHaveLength(4);
    expect(result.warnings.join(' ')).toMatch(/only 2 sources|fewer sources than 4/);
    expect(meanSdr(images, result)).toBeGreaterThan(3);
  },
);

describe('every method refuses', () => {
  const [left, right] = scene({ seconds: 1 }).mix.channels;
  test.each([
    ['a mono recording', [left], 'mono', /mono/],
    ['stereo that is really mono', [left, scaled(left, -0.3)], 'mono', /same signal/],
    ['stereo with one side dead', [left, scaled(left, 0)], 'mono', /Channel 2 is dead/],
    ['silence', [scaled(left, 0), scaled(left, 0)], 'silent', /silence/],
    ['NaN', [left, right.with(99, Number.NaN)], 'invalid-audio', /Channel 2 .* NaN/],
    ['infinity', [left.with(5, Number.POSITIVE_INFINITY), right], 'invalid-audio', /Channel 1 .* infinite/],
    ['a very short clip', [left.slice(0, 900), right.slice(0, 900)], 'too-short', /too short/],
  ])('%s', async (_, channels, code, message) => {
    for (const { id } of methods) {
      await expect(separate({ channels, sampleRate: 16000 }, { method: id })).rejects.toMatchObject({
        code,
        message: expect.stringMatching(message),
      });
    }
  });
});

test("a recorder's stereo mix is left out, and its microphones are kept", async () => {
  const { mix } = scene({ microphones: 4, sources: 4, seconds: 2 });
  const panned = (gains) => sum(mix.channels.map((channel, m) => scaled(channel, gains[m])));
  const channels = [panned([0.9, 0.7, 0.3, 0.1]), panned([0.1, 0.3, 0.7, 0.9]), ...mix.channels];
  const { warnings } = await separate({ ...mix, channels }, { method: 'auxiva', iterations: 1 });
  expect(warnings.flatMap((warning) => /^Channel \d/.exec(warning) ?? [])).toEqual([
    'Channel 1',
    'Channel 2',
  ]);
});
