// Seeded references and flawed estimates of them, whose scores by mir_eval are known.
import { randomNumbers, scene, voice } from './signals.js';

export const audio = (...channels) => ({ channels, sampleRate: 16000 });

export function hiss(seed, length, level = 1) {
  const random = randomNumbers(seed);
  return Float32Array.from({ length }, () => level * (2 * random() - 1));
}

export function shifted(signal, delay) {
  return signal.map((_, t) => signal[t - delay] ?? 0);
}

/** Estimate k is mostly source k + 1, with an echo, a leak of the next source, distortion and hiss. */
function flawed(tracks) {
  return tracks.map((_, k) =>
    tracks[(k + 1) % tracks.length].map((own, c) => {
      const [other, echo] = [tracks[(k + 2) % tracks.length][c], shifted(own, 37)];
      const noise = hiss(10 * k + c, own.length, 0.01);
      return own.map((x, t) => 0.8 * x + 0.2 * echo[t] + 0.1 * (k + 1) * other[t] + 0.1 * x * x + noise[t]);
    }),
  );
}

function lowPassed(signal) {
  let smooth = signal;
  for (let pass = 0; pass < 4; pass++) smooth = smooth.map((x, t, all) => (x + (all[t - 1] ?? 0)) / 2);
  return smooth;
}

const references = {
  voices: () => [1, 2, 3].map((seed) => [voice(seed, 3)]),
  muffled: () => [4, 5].map((seed) => [lowPassed(voice(seed, 2))]),
  stereo: () => scene({ seconds: 2 }).images,
};

export function scoredScene(name) {
  const tracks = references[name]();
  const asAudio = (list) => list.map((channels) => audio(...channels));
  return { references: asAudio(tracks), estimates: asAudio(flawed(tracks)) };
}
