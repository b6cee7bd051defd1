import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { methods, separate } from 'unbraid';
import { expect, test } from 'vitest';
import { randomNumbers, scene } from './support/signals.js';

const TRIALS = Number(process.env.STRESS_TRIALS ?? 8);
const REFUSALS = ['invalid-option', 'mono', 'silent', 'too-short', 'too-large', 'too-many-sources'];

function draw(method, seed) {
  const random = randomNumbers(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const sampleRate = pick(250, 8000, 11025, 16000, 48000);
  const length = Math.ceil(Math.max(300, 0.25 * sampleRate) * (0.9 + 2 * random()));
  const microphones = pick(2, 2, 2, 3, 4, 5, 7, 8, 16);
  const level = 10 ** pick(0, 0, -20, 20);
  const voices = () =>
    scene({
      kind: pick('gains', 'delays', 'room'),
      microphones,
      sources: pick(1, 2, 4),
      seconds: length / 16000,
      seed,
    }).mix.channels;
  const each = (sample) => () =>
    Array.from({ length: microphones }, (_, m) => Float32Array.from({ length }, (_, t) => sample(t, m)));
  const noise = each(() => random() - 0.5);
  const tones = each((t, m) => Math.sin(0.3 * t + m) + m * Math.sin(0.07 * (m + 1) * t));
  const clicks = each((t, m) => Number((t + 7 * m) % 53 === 0));
  const channels = pick(voices, voices, voices, noise, tones, clicks)().map((channel) =>
    channel.map((x) => x * level),
  );

  const options = { method: method.id, images: random() < 0.5, threads: pick(1, 2) };
  for (const { name, kind, min, max, choices } of method.options) {
    if (random() < 0.5 || name === 'hopSize') continue;
    if (name === 'sources') options.sources = pick(1, 2, 2, 3, 5, 16);
    else if (name === 'windowSize') options.windowSize = pick(16, 100, 256, 2048);
    else if (name === 'iterations') options.iterations = pick(1, 2, 9);
    else if (kind === 'choice') options[name] = pick(...choices);
    else options[name] = pick(min, max, kind === 'integer' ? min + 1 : min + random() * (max - min));
  }
  return { mix: { channels, sampleRate }, options };
}

test.each(methods)('$id gives finite tracks of the right length, or a named refusal', async (method) => {
  let separated = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const { mix, options } = draw(method, 1000 * trial + methods.indexOf(method));
    const label = `trial ${trial}, ${mix.channels.length} channels at ${mix.sampleRate} Hz, ${JSON.stringify(options)}`;
    const result = await separate(mix, options).catch((error) => error);
    if (result instanceof Error) {
      expect(REFUSALS, `${label}: ${result.message}`).toContain(result.code);
      continue;
    }
    separated++;
    for (const channel of [...result.sources, result.residual].flatMap((track) => track?.channels ?? [])) {
      expect(channel.length, label).toBe(mix.channels[0].length);
      expect(channel.every(Number.isFinite), label).toBe(true);
    }
    expect(Object.values(result.learned).flat(2).every(Number.isFinite), label).toBe(true);
  }
  expect(separated).toBeGreaterThan(0);
});

test('500 calls, some cancelled, refused or out of memory, leave memory flat', async () => {
  // Left to adapt this threshold, glibc keeps a chance amount of freed memory, up to 64 MB for each thread.
  const env = { ...process.env, MALLOC_MMAP_THRESHOLD_: '131072' };
  const script = join(import.meta.dirname, 'support/many-calls.js');
  const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', script], { env });
  const { outcomes, resident } = JSON.parse(stdout);
  expect(outcomes).toEqual({ '2 sources': 446, cancelled: 25, 'invalid-option': 25, 'out-of-memory': 4 });
  const floor = (from, to) => Math.min(...resident.slice(from, to));
  expect(floor(400, 500) - floor(100, 200)).toBeLessThan(20e6);
});
