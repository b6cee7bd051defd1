// Known sources, mixed by plain arithmetic that shares no code with the product.

/** Uniform numbers in [0, 1) from a seed. */
export function randomNumbers(seed) {
  let state = BigInt(seed) * 0x9e3779b97f4a7c15n + 1n;
  state = Number((state >> 13n) % 2147483646n) + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Speech-like sound over the whole band: syllables of gliding pitch or hiss through moving resonances. */
export function voice(seed, seconds, sampleRate = 16000) {
  const random = randomNumbers(seed);
  const samples = new Float32Array(Math.round(seconds * sampleRate));
  const pitch = 100 + 140 * random();
  for (let start = Math.round(0.1 * random() * sampleRate); start < samples.length; ) {
    const length = Math.round((0.1 + 0.25 * random()) * sampleRate);
    const [hertz, glide, level] = [pitch * (0.8 + 0.4 * random()), 0.4 * (random() - 0.5), 0.4 + random()];
    const hiss = random() < 0.2 ? 0.15 : 0.01;
    const formants = [300 + 500 * random(), 1000 + 1200 * random(), 2400 + 1000 * random()].map((centre) => ({
      feedback: 2 * Math.exp(-400 / sampleRate) * Math.cos((2 * Math.PI * centre) / sampleRate),
      gain: Math.sin((2 * Math.PI * centre) / sampleRate) * (600 / centre),
      last: 0,
      before: 0,
    }));
    const decay = Math.exp(-800 / sampleRate);
    for (let t = 0, phase = 0; t < length && start + t < samples.length; t++) {
      phase += (hertz * (1 + (glide * t) / length)) / sampleRate;
      const excitation = Math.floor(phase) + hiss * (2 * random() - 1);
      phase %= 1;
      let sample = 0.5 * excitation;
      for (const formant of formants) {
        const now = excitation + formant.feedback * formant.last - decay * formant.before;
        formant.before = formant.last;
        formant.last = now;
        sample += formant.gain * now;
      }
      samples[start + t] = 0.15 * level * Math.sin((Math.PI * t) / length) * sample;
    }
    start += length + Math.round(0.3 * random() ** 2 * sampleRate);
  }
  const mean = samples.reduce((total, sample) => total + sample, 0) / samples.length;
  return samples.map((sample) => sample - mean + 1e-4 * (random() - 0.5));
}

export function sum(signals) {
  const total = new Float32Array(signals[0].length);
  for (const signal of signals) for (let t = 0; t < total.length; t++) total[t] += signal[t];
  return total;
}

export function energy(signal) {
  return signal.reduce((total, sample) => total + sample * sample, 0);
}

/** `taps` is a list of [delay in samples, gain]. */
function filtered(signal, taps) {
  const out = new Float32Array(signal.length);
  for (const [delay, gain] of taps)
    for (let t = delay; t < out.length; t++) out[t] += gain * signal[t - delay];
  return out;
}

/**
 * Voices heard by microphones: `{ mix, images }`, with images as [source][microphone].
 * `kind` is 'gains', 'delays' (whole samples at 16 kHz) or 'room' (those, and echoes).
 */
export function scene({
  kind = 'room',
  microphones = 2,
  sources = 2,
  seconds = 5,
  sampleRate = 16000,
  seed = 1,
} = {}) {
  const random = randomNumbers(seed + 1000);
  const samples = (duration) => Math.round(duration * sampleRate);
  const images = Array.from({ length: sources }, (_, n) => {
    const dry = voice(100 * seed + n, seconds, sampleRate);
    return Array.from({ length: microphones }, (_, m) => {
      const nearness = Math.cos(Math.PI * ((n + 0.5) / sources - (m + 0.5) / microphones));
      const gain = 0.15 + 0.85 * Math.max(nearness, 0) ** 2 + 0.05 * random();
      const taps = [[kind === 'gains' ? 0 : samples((4 * (1 - nearness)) / 16000), gain]];
      for (let echo = 0; kind === 'room' && echo < 24; echo++) {
        const delay = 0.003 + 0.06 * random();
        taps.push([samples(delay), 0.4 * (random() - 0.5) * Math.exp(-delay / 0.025)]);
      }
      return filtered(dry, taps);
    });
  });
  const channels = images[0].map((_, m) => sum(images.map((image) => image[m])));
  return { mix: { channels, sampleRate }, images };
}

/** Scale-invariant signal-to-distortion ratio in dB. */
export function sdr(reference, estimate) {
  const explained =
    reference.reduce((total, sample, t) => total + sample * estimate[t], 0) ** 2 / energy(reference);
  return (
    10 * Math.log10((explained + 1e-30) / Math.max(energy(estimate) - explained, 1e-12 * explained, 1e-20))
  );
}

/** The mean, over the known sources, of the SDR of the track nearest to each. `result` comes from `separate`. */
export function meanSdr(images, result) {
  const scores = images.map((image) =>
    Math.max(
      ...result.sources.map(({ channels }, n) =>
        sdr(image[channels.length > 1 ? 0 : result.microphones[n] - 1], channels[0]),
      ),
    ),
  );
  return scores.reduce((total, score) => total + score) / scores.length;
}
