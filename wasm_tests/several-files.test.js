import { readAudio, separate } from 'unbraid';
import { expect, test } from 'vitest';
import { largestGap, sweeps, wavFile } from './support/files.js';
import { meanSdr, scene, sdr, voice } from './support/signals.js';

const RATE = 16000;
const { mix, images } = scene({ seconds: 8 });
const [left, right] = mix.channels;
const mono = (samples, sampleRate = RATE, encoding = {}) =>
  wavFile({ channels: [samples], sampleRate }, encoding);

/** `signal` as a recorder takes it that starts `offset` seconds earlier, and whose clock is `ppm` fast. */
function recorded(signal, offset, ppm, sampleRate = RATE) {
  const length = Math.floor((signal.length / RATE + offset) * sampleRate);
  return Float32Array.from({ length }, (_, i) => {
    const position = ((i / sampleRate - offset) / (1 + ppm / 1e6)) * RATE + 1e-9;
    const sine = Math.sin(Math.PI * position) / Math.PI;
    let sum = 0;
    for (let t = Math.max(0, Math.ceil(position - 16)); t < Math.min(signal.length, position + 16); t++) {
      const apart = position - t;
      const taper = 1 - (apart * apart) / 256;
      sum += (signal[t] * (t % 2 ? -sine : sine) * taper * taper * taper) / apart;
    }
    return sum;
  });
}

test('named files are taken in natural order, and others as given', async () => {
  const bytes = [10, 2, 1].map((n) => mono(Float32Array.of(n / 16), RATE, { bits: n === 2 ? 16 : 32 }));
  const firsts = async (inputs) => (await readAudio(inputs)).channels.map(([sample]) => 16 * sample);
  expect(await firsts([10, 2, 1].map((n, i) => new File([bytes[i]], `mic${n}.wav`)))).toEqual([1, 2, 10]);
  expect(await firsts(bytes)).toEqual([10, 2, 1]);
});

test('channels are chosen over all files, and a file that is left out has no say', async () => {
  const files = [wavFile({ channels: sweeps(8000), sampleRate: 8000 }), wavFile(mix)];
  const { channels, sampleRate } = await readAudio(files, { channels: [4, 3] });
  expect([sampleRate, largestGap(channels[0], right), largestGap(channels[1], left)]).toEqual([RATE, 0, 0]);
  await expect(readAudio(files, { channels: [5] })).rejects.toThrow(
    'There is no channel 5; the recording has 4',
  );
});

test.each([
  ['the tracks of one recorder', right],
  ['microphones 7 m apart', Float32Array.from(right, (_, t) => right[t - 320] ?? 0)],
  ['tracks with no sound in common', voice(9, 8)],
  ['a live and a dead track', new Float32Array(right.length)],
])('%s come through untouched', async (_, other) => {
  const { channels, warnings } = await readAudio([mono(left), mono(other)]);
  expect([largestGap(channels[0], left), largestGap(channels[1], other), warnings]).toEqual([0, 0, []]);
});

test.each([1, 2, 3, 4, 5, 6])('one shared second is no evidence of a drift, seed %i', async (seed) => {
  const common = voice(seed, 1);
  const [a, b] = [0, 1].map((m) =>
    voice(10 * seed + m, 30).map((x, t) => x + (common[t - 1e5 - 9 * m] ?? 0)),
  );
  const { channels } = await readAudio([mono(a), mono(b.subarray(0, -100))]);
  expect(largestGap(channels[1].subarray(0, -100), b.subarray(0, -100))).toBe(0);
});

test('a shorter file is filled with silence, and named', async () => {
  const { channels, overlap, warnings } = await readAudio([mono(left.subarray(0, 5 * RATE)), mono(right)]);
  expect(largestGap(channels[0], left.slice().fill(0, 5 * RATE))).toBe(0);
  expect(largestGap(channels[1], right)).toBe(0);
  expect(overlap).toEqual({ start: 0, end: 5 * RATE });
  expect(warnings).toEqual([expect.stringContaining('File 1 ends 3 s early')]);
});

test('differing rates are brought to the highest', async () => {
  const files = [mono(sweeps(44100)[0], 44100), mono(sweeps(48000)[1], 48000)];
  const { channels, sampleRate, warnings } = await readAudio(files, { sync: false });
  expect(sampleRate).toBe(48000);
  expect(largestGap(channels[0].subarray(50, -50), sweeps(48000)[0].subarray(50, -50))).toBeLessThan(1e-4);
  expect(warnings).toEqual(['File 1 was resampled from 44100 to 48000 Hz.']);
});

let synchronous;
test.each([
  { offset: 2.3456, ppm: 100 },
  { offset: -1.2, ppm: -60 },
  { offset: 0, ppm: 30 },
])('two phones, %j, separate within 2 dB of one recorder', async ({ offset, ppm }) => {
  const joined = await readAudio([mono(left), mono(recorded(right, offset, ppm))]);
  const [, found, pace] = /([\d.]+) ppm (faster|slower)/.exec(joined.warnings[0]);
  expect(Math.abs(found * (pace === 'faster' ? 1 : -1) - ppm)).toBeLessThan(1.5);
  expect(largestGap(joined.channels[0], left)).toBe(0);

  const shared = (channel) => channel.subarray(1.5 * RATE);
  async function score(audio) {
    const { sources } = await separate(audio, { method: 'auxiva', images: true });
    const tracks = sources.map(({ channels }) => ({ channels: channels.map(shared) }));
    return meanSdr(
      images.map((image) => image.map(shared)),
      { sources: tracks },
    );
  }
  synchronous ??= await score(mix);
  expect(synchronous).toBeGreaterThan(6);
  expect(await score(joined)).toBeGreaterThan(synchronous - 2);
});

test('a file that starts 22 s late stays in step to the end', async () => {
  const talk = voice(3, 50);
  const { channels } = await readAudio([mono(talk), mono(recorded(talk, -22.5, 80))]);
  for (const second of [23, 48]) {
    const [a, b] = channels.map((channel) => channel.subarray(second * RATE, (second + 1) * RATE));
    expect(sdr(a, b)).toBeGreaterThan(25);
  }
});
