// The theses' methods that need a microphone per source.
import { separate } from 'unbraid';
import { describe, expect, test } from 'vitest';
import { meanSdr, randomNumbers, scene, sdr, sum } from './support/signals.js';

const gains = scene({ kind: 'gains', microphones: 3, sources: 3 });

const variants = [
  ...['likelihood', 'logcosh', 'gaussian', 'kurtosis'].flatMap((contrast) =>
    ['symmetric', 'deflation'].map((approach) => ({ method: 'fastica', contrast, approach })),
  ),
  { method: 'jade' },
  { method: 'infomax' },
];

function mixed(matrix, sources) {
  const images = sources.map((source, n) => matrix.map((row) => source.map((sample) => row[n] * sample)));
  const channels = matrix.map((_, m) => sum(images.map((image) => image[m])));
  return { mix: { channels, sampleRate: 16000 }, images };
}

describe.each(variants)('$method $contrast $approach', (options) => {
  test('separates voices mixed by gains, and says that it converged', async () => {
    const result = await separate(gains.mix, { ...options, sources: 3 });
    expect(meanSdr(gains.images, result)).toBeGreaterThan(27);
    expect(result.converged).toBe(true);
    expect(result.learned.convergence[0]).toHaveLength(result.iterations);
  });

  test('separates sub-Gaussian sources from a super-Gaussian one', async () => {
    const random = randomNumbers(3);
    const draw = (sample) => Float32Array.from({ length: 40000 }, sample);
    const { mix, images } = mixed(
      [
        [1, 0.5, 0.3],
        [-0.4, 1, 0.6],
        [0.7, 0.2, -1],
      ],
      [
        draw(() => random() - 0.5),
        draw((_, t) => 0.4 * Math.sin(0.1 * t)),
        draw(() => 8 * (random() - 0.5) ** 3 * random()),
      ],
    );
    expect(meanSdr(images, await separate(mix, { ...options, sources: 3 }))).toBeGreaterThan(27);
  });
});

describe.each(['fastica', 'jade', 'infomax'])('%s', (method) => {
  test('reduces spare microphones by PCA, and reports the mixing matrix in the order of the tracks', async () => {
    const { mix, images } = scene({ kind: 'gains', microphones: 4, sources: 2 });
    const random = randomNumbers(1);
    const channels = mix.channels.map((channel) => channel.map((sample) => sample + 2e-3 * (random() - 0.5)));
    const result = await separate({ ...mix, channels }, { method, sources: 2 });
    expect(meanSdr(images, result)).toBeGreaterThan(27);
    for (const [n, microphone] of result.microphones.entries()) {
      const column = result.learned.mixingMatrix.map((row) => row[n]);
      expect(column.indexOf(Math.max(...column)) + 1).toBe(microphone);
    }
  });

  test('takes exactly the iterations asked for', async () => {
    for (const iterations of [1, 40]) {
      expect((await separate(gains.mix, { method, sources: 3, iterations })).iterations).toBe(iterations);
    }
  });

  test('names the methods that can take more sources than microphones', async () => {
    await expect(separate(gains.mix, { method, sources: 4 })).rejects.toThrow(/ssp.*bauss/);
  });
});

test('fastica leaves a saddle point', async () => {
  // Every pair of values comes in both orders, so the point halfway between the sources is exactly at rest; and a
  // loose tolerance accepts any start near it.
  const random = randomNumbers(5);
  const values = Float32Array.from({ length: 20000 }, () => (random() - 0.5) * random() ** 2);
  const { mix, images } = mixed(
    [
      [5, 2],
      [3, 4],
    ],
    [values, values.map((_, t) => values[t ^ 1])],
  );
  for (let seed = 0; seed < 40; seed++) {
    const result = await separate(mix, {
      method: 'fastica',
      contrast: 'logcosh',
      sources: 2,
      tolerance: 0.1,
      seed,
    });
    expect(meanSdr(images, result), `seed ${seed}`).toBeGreaterThan(15);
  }
});

describe('complex-fastica', () => {
  const { mix, images } = scene({ seconds: 8 });
  const options = { method: 'complex-fastica', sources: 2 };

  test.each([{}, { contrast: 'root' }, { contrast: 'kurtosis' }, { alignment: 'two-pass' }])(
    'separates a room with %o',
    async (choice) => {
      expect(meanSdr(images, await separate(mix, { ...options, ...choice }))).toBeGreaterThan(11);
    },
  );

  test('gives images that sum to the mixture, and a permutation for every bin', async () => {
    const result = await separate(mix, { ...options, alignment: 'adjacent', images: true });
    expect(sdr(mix.channels[1], sum(result.sources.map(({ channels }) => channels[1])))).toBeGreaterThan(70);
    expect(result.learned.alignment).toHaveLength(result.windowSize / 2 + 1);
    for (const order of result.learned.alignment) expect(order.toSorted()).toEqual([0, 1]);
  });
});
