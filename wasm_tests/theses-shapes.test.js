// What every method of the theses must do, whatever the recording.
import { learn, separate } from 'unbraid';
import { describe, expect, test } from 'vitest';
import { randomNumbers, scene, sdr } from './support/signals.js';

const determined = ['fastica', 'jade', 'infomax', 'complex-fastica'];
const methods = [...determined, 'ssp', 'ssp-convolutive', 'capsnet', 'bauss', 'duet'];

function synthetic(count, length, sampleRate, sample) {
  const channels = Array.from({ length: count }, (_, m) =>
    Float32Array.from({ length }, (_, t) => sample(m, t)),
  );
  return { channels, sampleRate };
}

const random = randomNumbers(1);
const noise = () => random() - 0.5;
const cases = [
  ['16 channels of a quarter second', synthetic(16, 4000, 16000, noise), 16],
  ['one source', scene({ seconds: 1 }).mix, 1],
  ['16 sources in stereo', scene({ seconds: 0.5 }).mix, 16],
  ['250 Hz', synthetic(3, 300, 250, noise), 3],
  ['192 kHz', scene({ seconds: 0.4, sampleRate: 192000 }).mix, 2],
  ['a tone on each channel', synthetic(2, 8192, 16000, (m, t) => Math.sin((Math.PI * t) / (8 + 8 * m))), 2],
];

describe.each(methods)('%s', (method) => {
  test.each(cases)('stays finite and bounded on %s', async (_, mix, asked) => {
    const sources = determined.includes(method) ? Math.min(asked, mix.channels.length) : asked;
    const result = await separate(mix, { method, sources });
    expect(result.sources).toHaveLength(sources);
    const limit = 20 * Math.max(...mix.channels.map((channel) => channel.reduce((a, b) => Math.max(a, b))));
    expect(
      result.sources.every(({ channels }) => channels[0].every((sample) => Math.abs(sample) < limit)),
    ).toBe(true);
    expect(Object.values(result.learned).flat(2).every(Number.isFinite)).toBe(true);
  });

  test('gives the same tracks on two threads, and from its model', async () => {
    const { mix } = scene({ kind: 'gains', seconds: 2 });
    const options = { method, sources: 2 };
    const [alone] = (await separate(mix, { ...options, threads: 1 })).sources[0].channels;
    const [shared] = (await separate(mix, { ...options, threads: 2 })).sources[0].channels;
    const [applied] = (await separate(mix, { model: await learn(mix, options) })).sources[0].channels;
    expect(shared.every((sample, t) => sample === alone[t])).toBe(true);
    expect(sdr(alone, applied)).toBeGreaterThan(60);
  });
});
