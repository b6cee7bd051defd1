import { mix } from 'unbraid';
import { expect, test } from 'vitest';
import { audio, hiss, shifted } from './support/scored-scenes.js';
import { energy, sum, voice } from './support/signals.js';

const click = (length) => new Float32Array(length).fill(1, 0, 1);
const largestGap = (x, y) => x.reduce((gap, sample, t) => Math.max(gap, Math.abs(sample - y[t])), 0);
const ROOM = {
  microphones: [
    [1.2, 1.4, 1.1],
    [1.3, 1.4, 1.1],
  ],
  sources: [
    [2.3, 2.1, 1.6],
    [0.7, 2.4, 1.3],
  ],
  room: { size: [5, 4, 2.7], rt60: 0.3 },
};

/** Seconds that the energy still to come takes from −5 to −35 dB, doubled. */
function decayTime(response, sampleRate) {
  const whole = energy(response);
  const reaches = (dB) => {
    let left = whole;
    return response.findIndex((sample) => {
      left -= sample * sample;
      return left < whole * 10 ** (dB / 10);
    });
  };
  return (2 * (reaches(-35) - reaches(-5))) / sampleRate;
}

test('gains scale each source exactly, and a shorter source ends in silence', async () => {
  const [a, b] = [hiss(1, 1000), hiss(2, 600)];
  const { mixture, images, noise } = await mix([audio(a), audio(b)], {
    gains: [
      [1, 0.5],
      [-2, 0],
      [0.25, 1],
    ],
  });
  expect(images[0].channels[1]).toEqual(a.map((x) => -2 * x));
  expect(mixture.channels[2]).toEqual(a.map((x, t) => 0.25 * x + (b[t] ?? 0)));
  expect(noise).toBeUndefined();
});

test.each([0.37, -2.5, 700.25])(
  'a delay of %f samples shifts tones up to 95 %% of the band',
  async (delay) => {
    const tones = (shift) =>
      Float32Array.from(
        { length: 20_000 },
        (_, t) => Math.sin(0.1 * (t - shift)) + Math.cos(0.95 * Math.PI * (t - shift)),
      );
    const { mixture } = await mix(audio(tones(0)), { gains: [[1]], delays: [[delay]] });
    expect(largestGap(mixture.channels[0].subarray(1000, -1000), tones(delay).subarray(1000))).toBeLessThan(
      1e-3,
    );
  },
);

test('in a free field, sound travels at 343 m/s and falls with distance', async () => {
  const dry = hiss(1, 5000);
  const microphones = [1, 2, 3, 4, 5].map((m) => [0, 0.6 * 0.343 * m, 0.8 * 0.343 * m]);
  const { mixture } = await mix(audio(dry), { microphones, sources: [[0, 0, 0]] });
  for (const [m, heard] of mixture.channels.entries()) {
    const expected = shifted(dry, 16 * (m + 1)).map((x) => x / (0.343 * (m + 1)));
    expect(largestGap(heard, expected)).toBeLessThan(1e-4);
  }
});

test("the floor's echo comes from the source's mirror image", async () => {
  // Paths of 3 and 5 units, each 48 samples long; all other walls are far.
  const unit = 1.029;
  const { mixture } = await mix(audio(click(400)), {
    microphones: [[10, 10, 2 * unit]],
    sources: [[10 + 3 * unit, 10, 2 * unit]],
    room: { size: [22, 20, 15], rt60: 1 },
  });
  const [response] = mixture.channels;
  expect(response[144]).toBeCloseTo(1 / (3 * unit), 3);
  expect(energy(response.subarray(150, 220))).toBeLessThan(1e-7);
  expect(response[240] * 5 * unit).toBeGreaterThan(0.5);
  expect(response[240] * 5 * unit).toBeLessThan(1);
});

test.each([
  [[4.45, 3.55, 2.5], 0.13, 16000],
  [[5, 4, 2.7], 0.3, 48000],
  [[2.5, 2.6, 2], 0.25, 16000],
  [[10, 8, 3], 0.8, 16000],
])('a room of %j m reverberates for %f s', async (size, rt60, sampleRate) => {
  const clicks = { channels: [click(sampleRate), click(sampleRate)], sampleRate };
  const mixed = await mix(clicks, { ...ROOM, room: { size, rt60 } });
  const times = mixed.images.flatMap(({ channels }) => channels.map((heard) => decayTime(heard, sampleRate)));
  expect(Math.abs(times.reduce((total, time) => total + time) / times.length / rt60 - 1)).toBeLessThan(0.1);
  expect(Math.abs(mixed.rt60 / rt60 - 1)).toBeLessThan(0.05);
});

test("an image is the source convolved with the room's response, on any number of threads", async () => {
  const dry = audio(voice(1, 6), voice(2, 6));
  const { images } = await mix(dry, ROOM, { threads: 2 });
  const response = (await mix(audio(click(6000), click(6000)), ROOM)).images[1].channels[0];
  for (let t = 0; t < 96_000; t += 997) {
    const expected = response.reduce((total, tap, lag) => total + tap * (dry.channels[1][t - lag] ?? 0), 0);
    expect(images[1].channels[0][t]).toBeCloseTo(expected, 2);
  }
  expect(
    largestGap((await mix(dry, ROOM, { threads: 1 })).images[1].channels[1], images[1].channels[1]),
  ).toBe(0);
});

test('noise is Gaussian, independent, seeded, and at the given level', async () => {
  const scene = { gains: [[1], [0.5]], snr: 12, seed: 3 };
  const dry = audio(voice(1, 4));
  const { mixture, images, noise } = await mix(dry, scene);
  const total = ({ channels }) => energy(channels[0]) + energy(channels[1]);
  const [left, right] = noise.channels;
  expect(10 * Math.log10(total(images[0]) / total(noise))).toBeCloseTo(12, 3);
  expect(largestGap(mixture.channels[1], sum([images[0].channels[1], right]))).toBe(0);
  expect(energy(sum([left, right])) / total(noise)).toBeCloseTo(1, 1);
  expect(Math.abs((left.length * energy(left.map((x) => x * x))) / energy(left) ** 2 - 3)).toBeLessThan(0.2);
  expect(largestGap((await mix(dry, scene)).noise.channels[0], left)).toBe(0);
  expect(largestGap((await mix(dry, { ...scene, seed: 4 })).noise.channels[0], left)).toBeGreaterThan(0);
});

test.each([
  [{}, /either gains, or the positions/],
  [{ gains: [[1]] }, /rows of 2 numbers/],
  [{ gains: [[1, NaN]] }, /not NaN/],
  [
    {
      gains: [[1, 1]],
      delays: [
        [0, 0],
        [0, 0],
      ],
    },
    /delays must be 1 row/,
  ],
  [{ gains: [[1, 1]], room: ROOM.room }, /no setting named room/],
  [{ ...ROOM, sources: ROOM.microphones }, /Source 1 is within a millimetre of microphone 1/],
  [{ ...ROOM, room: { size: [2, 4, 3], rt60: 0.3 } }, /Source 1 is outside the room/],
  [{ ...ROOM, room: { size: [3, 3, 2], rt60: 10 } }, /too many echoes/],
  [{ ...ROOM, snr: Infinity }, /snr/],
])('refusal %# names its cause', async (scene, cause) => {
  await expect(mix(audio(click(9), click(9)), scene)).rejects.toThrow(cause);
});

test('sources at differing rates, or that are not finite, are refused', async () => {
  const scene = { gains: [[1, 1]] };
  await expect(mix([audio(click(9)), { channels: [click(9)], sampleRate: 8000 }], scene)).rejects.toThrow(
    /8000 Hz/,
  );
  await expect(mix(audio(click(9), click(9).fill(NaN, 8)), scene)).rejects.toThrow(/not finite/);
});
