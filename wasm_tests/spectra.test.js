import { recoverability, sparsity, spectrogram } from 'unbraid';
import { describe, expect, test } from 'vitest';
import { audio, hiss } from './support/scored-scenes.js';
import { voice } from './support/signals.js';

const tone = (hertz, length, level = 1) =>
  Float32Array.from({ length }, (_, t) => level * Math.sin((2 * Math.PI * hertz * t) / 16000));

describe('spectrogram', () => {
  test.each(['linear', 'mel'])('puts a tone at its level, %s frequency and time', async (scale) => {
    const signal = tone(3125, 400_000, 0.1).fill(0, 0, 200_000);
    const { values, frequencies } = await spectrogram(signal, { columns: 100, rows: 50, scale });
    const row = frequencies.findLastIndex((hertz) => hertz <= 3125);
    for (let column = 51; column < 99; column++) expect(values[row * 100 + column]).toBeCloseTo(-20, 2);
    expect(values[row * 100 + 48]).toBeCloseTo(-160, 2);
    expect(values[(row + 5) * 100 + 75]).toBeLessThan(-90);
  });

  test('shows a click wherever it falls in a column far wider than the window', async () => {
    const signal = new Float32Array(500_000);
    for (let column = 0; column < 50; column++) signal[10_000 * column + 1000 + 157 * column] = 1;
    const { values } = await spectrogram(signal, { columns: 50, rows: 1, windowSize: 256 });
    expect(Math.max(...values) - Math.min(...values)).toBeLessThan(3.3);
  });

  test.each([1, 7, 1500])('fills the picture from %i samples', async (length) => {
    const { values } = await spectrogram(hiss(1, length), { columns: 2000, rows: 700, maxFrequency: 1e5 });
    expect(values).toHaveLength(2000 * 700);
    expect(values.every((dB) => dB > -159 && dB < 0)).toBe(true);
  });

  test('refuses what it cannot draw', async () => {
    await expect(spectrogram(hiss(1, 99), { windowSize: 99 })).rejects.toThrow(/even number/);
    await expect(spectrogram(new Float32Array(99).fill(NaN))).rejects.toThrow(/not finite/);
    await expect(spectrogram(new Float32Array(0))).rejects.toThrow(/empty/);
  });
});

describe('sparsity', () => {
  test.each([300_000, 1_200_000])(
    'matches the closed forms for %i samples of uniform white noise',
    async (length) => {
      const { shares, domains } = await sparsity([audio(hiss(1, length)), audio(new Float32Array(9))]);
      expect(domains.map(({ windowSize, domain }) => windowSize ?? domain)).toEqual([
        512,
        1024,
        2048,
        'fourier',
        'time',
      ]);
      for (const { domain, fractions } of domains) {
        // Spectral powers are exponentially distributed.
        const held = (p) => (domain === 'time' ? 1 - (1 - p) ** 3 : p * (1 - Math.log(p)));
        for (const [i, fraction] of fractions.entries())
          expect(Math.abs(held(fraction) - shares[i])).toBeLessThan(0.002);
      }
    },
  );

  test('finds voices far sparser in the STFT than in time', async () => {
    const { domains } = await sparsity(audio(voice(1, 3), voice(2, 3)), {
      windowSizes: [1024],
      shares: [0.9],
    });
    expect(domains[0].fractions[0]).toBeLessThan(domains[2].fractions[0] / 3);
  });

  test('refuses silence', async () => {
    await expect(sparsity(audio(new Float32Array(99)))).rejects.toMatchObject({ code: 'silent' });
  });
});

describe('recoverability', () => {
  test('a lone source always comes back, and more of them ever less often', async () => {
    const rows = await recoverability({ microphones: 3, sources: 8, trials: 200 });
    expect(rows[0]).toEqual({ active: 1, exact: 1, snr: 100 });
    expect(rows[1].exact).toBeLessThan(0.95);
    expect(rows[2].exact).toBeLessThan(rows[1].exact);
  });

  test('with a microphone per source, everything comes back', async () => {
    const rows = await recoverability({ microphones: 4, sources: 4, trials: 200 });
    for (const { exact } of rows) expect(exact).toBeGreaterThan(0.99);
  });
});
