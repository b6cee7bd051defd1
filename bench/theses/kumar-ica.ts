// Kumar 2020, chapter 3: as many microphones as sources.
import { type Audio, mix, type Point, spectrogram } from 'unbraid';
import type { Draw } from './corpus.js';
import {
  beside,
  type Experiment,
  inTurn,
  mean,
  meanScore,
  repeat,
  scoreCells,
  scored,
  separated,
  table,
  toward,
} from './trial.js';

const RUNS = 10;

const MIXES = {
  Gains: () => ({
    gains: [
      [5, 2],
      [3, 4],
    ],
  }),
  Office: (draw: Draw) => {
    const centre: Point = [2.4, 1.9, 1.2];
    return {
      microphones: [0, Math.PI].map((azimuth) => toward(centre, 0.1, azimuth)),
      sources: draw.azimuths(2, Math.PI).map((azimuth) => toward(centre, draw.between(1, 1.5), azimuth)),
      room: { size: [5, 4, 2.7], rt60: 0.4 },
      snr: 15,
    } as const;
  },
};

/** Tables 3.1 and 3.2: SDR, SIR and SAR as the mean of two sources, and iterations. */
const FAST_ICA = [
  { scene: 'Gains', contrast: 'kurtosis', scores: [47.38, 48.42, 54.9], iterations: 3 },
  { scene: 'Gains', contrast: 'logcosh', scores: [44.28, 45.34, 54.9], iterations: 3 },
  { scene: 'Gains', contrast: 'likelihood', scores: [19.37, 19.37, 54.64], iterations: 2 },
  { scene: 'Office', contrast: 'kurtosis', scores: [-16.27, 7.09, -15.26], iterations: 4 },
  { scene: 'Office', contrast: 'logcosh', scores: [-16.3, 6.94, -15.26], iterations: 5 },
  { scene: 'Office', contrast: 'likelihood', scores: [-16.16, 7.48, -15.26], iterations: 2 },
] as const;

export const fastIca: Experiment = async (setting) => {
  const rows = await inTurn(FAST_ICA, async ({ scene, contrast, scores, iterations }) => {
    const runs = await repeat(setting, RUNS, async (draw) => {
      const talkers = draw.talkers(2);
      const { mixture } = await mix(talkers, MIXES[scene](draw));
      const started = performance.now();
      const result = await separated(mixture, { method: 'fastica', contrast, sources: 2, threads: 1 });
      const milliseconds = performance.now() - started;
      const score = meanScore(await scored(talkers, result.sources, 'sources'));
      return { ...score, milliseconds, iterations: result.iterations ?? NaN };
    });
    const steps = beside(mean(runs.map((run) => run.iterations)), iterations);
    const time = beside(mean(runs.map((run) => run.milliseconds)));
    return [scene, `\`${contrast}\``, ...scoreCells(meanScore(runs), scores), steps, time];
  });
  const header = ['Mix', 'Contrast', 'SDR', 'SIR', 'SAR', 'Iterations', 'Time (ms)'];
  return table('Kumar, Tables 3.1 and 3.2: `fastica`', header, rows);
};

/** The thesis gives the sizes; the reverberation times are usual ones for such rooms. */
const ROOMS = [
  { size: [1.5, 2, 2.5], rt60: 0.1 },
  { size: [10, 8, 3], rt60: 0.5 },
  { size: [3, 3, 2.5], rt60: 0.25 },
  { size: [3.55, 4.45, 2.5], rt60: 0.13 },
] as const;
const ALIGNMENTS = ['two-pass', 'adjacent', 'growing'] as const;

function noisyRoom(room: (typeof ROOMS)[number], draw: Draw) {
  const [width, depth] = room.size;
  const along = width * draw.between(0.4, 0.6);
  const microphones = [0.5, 1].map((fromWall): Point => [along, fromWall, 1.2]);
  const sources = [-1, 1].map((side): Point => {
    const x = width / 2 + side * Math.min(1, 0.4 * width) * draw.between(0.8, 1.2);
    return [x, Math.min(depth - 0.2, 0.75 + side * draw.between(0.2, 0.6) + (side + 1) * 0.4), 1.5];
  });
  return { microphones, sources, room };
}

/** The share of frequency bins in which two estimates' magnitudes fit the other way round. */
async function misaligned(references: Audio[], estimates: Audio[]): Promise<number> {
  const grid = { windowSize: 2048, rows: 1024, columns: 256 };
  const [a, b, x, y] = await inTurn([...references, ...estimates], async ({ channels }) => {
    const { values } = await spectrogram(channels[0], grid);
    return values.map((decibels) => 10 ** (decibels / 20));
  });
  const swapped = Array.from({ length: grid.rows }, (_, row) => {
    let agreement = 0;
    for (let i = row * grid.columns; i < (row + 1) * grid.columns; i++)
      agreement += (a[i] - b[i]) * (x[i] - y[i]);
    return agreement < 0 ? 1 : 0;
  });
  return Math.min(mean(swapped), 1 - mean(swapped));
}

export const noisyRooms: Experiment = async (setting) => {
  const rows = await inTurn(ROOMS, async (room) => {
    const runs = await repeat(setting, RUNS, async (draw) => {
      const [talkers, scene] = [draw.talkers(2), noisyRoom(room, draw)];
      const noisy = await mix(talkers, { ...scene, snr: draw.between(-17, 12) });
      const quiet = await mix(talkers, scene);
      const method = { method: 'complex-fastica', sources: 2 } as const;
      const sirs = await inTurn([noisy, quiet], async ({ mixture, images }) => {
        const { sources } = await separated(mixture, { ...method, alignment: 'two-pass' });
        return meanScore(await scored(images, sources, 'sources')).sir;
      });
      const shares = await inTurn(ALIGNMENTS, async (alignment) => {
        const { sources } = await separated(quiet.mixture, { ...method, alignment });
        return 100 * (await misaligned(quiet.images, sources));
      });
      return [...sirs, ...shares];
    });
    const cells = [undefined, undefined, 16, 20, undefined].map((theirs, i) =>
      beside(mean(runs.map((run) => run[i])), theirs),
    );
    return [`${room.size.join(' × ')} m, ${1000 * room.rt60} ms`, ...cells];
  });
  const header = [
    'Room',
    'SIR in noise',
    'SIR, no noise',
    ...ALIGNMENTS.map((name) => `Misaligned %, \`${name}\``),
  ];
  return table('Kumar, sections 3.7.3 and 3.7.4: `complex-fastica`', header, rows);
};
