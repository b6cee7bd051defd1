// Kumar 2020, chapters 4 and 5: three talkers and two microphones, as in the SiSEC campaigns.
import { type Audio, type Mixed, mix, type Point, type Scene, type SeparateOptions } from 'unbraid';
import type { Draw } from './corpus.js';
import {
  type Experiment,
  inTurn,
  meanScore,
  repeat,
  type Setting,
  scoreCells,
  table,
  toward,
  trial,
} from './trial.js';

const RUNS = 10;

interface Condition {
  talkers: string;
  /** Matches the folder of the recording, as SiSEC names it. */
  recording: RegExp;
  simulation: (draw: Draw) => Scene;
}

/** Between −60° and 60° from straight ahead. */
const azimuths = (draw: Draw) => draw.azimuths(3, (2 * Math.PI) / 3).map((azimuth) => azimuth + Math.PI / 6);

function panned(talkers: string): Condition {
  return {
    talkers,
    recording: new RegExp(`(^|_)${talkers}_inst`),
    simulation: (draw) => {
      const pans = azimuths(draw).map((azimuth) => azimuth / 2);
      return { gains: [pans.map(Math.cos), pans.map(Math.sin)] };
    },
  };
}

function reverberant(talkers: string, milliseconds: number, spacing: '5cm' | '1m'): Condition {
  const centre: Point = [2.1, 1.6, 1.4];
  return {
    talkers,
    recording: new RegExp(`(^|_)${talkers}_(liverec|synthconv)_${milliseconds}ms_${spacing}`),
    simulation: (draw) => ({
      microphones: [0, Math.PI].map((side) => toward(centre, spacing === '1m' ? 0.5 : 0.025, side)),
      sources: azimuths(draw).map((azimuth) => toward(centre, draw.between(0.8, 1.2), azimuth)),
      room: { size: [4.45, 3.55, 2.5], rt60: milliseconds / 1000 },
    }),
  };
}

function summed(images: Audio[]): Mixed {
  const channels = images[0].channels.map((first, c) =>
    first.map((_, t) => images.reduce((total, image) => total + image.channels[c][t], 0)),
  );
  return { images, mixture: { channels, sampleRate: images[0].sampleRate } };
}

async function cellsFor(
  setting: Setting,
  condition: Condition,
  options: SeparateOptions,
  theirs: readonly number[],
) {
  const [, images] = [...setting.corpus.recordings].find(([name]) => condition.recording.test(name)) ?? [];
  const score = (mixed: Mixed) => trial(mixed, { ...options, sources: 3 }, 'sources');
  if (images) return ['recorded', ...scoreCells(await score(summed(images)), theirs)];
  // The folder does not tell who is male or female, so the two sets are just two series of draws.
  const seed = 2 * setting.seed + Number(condition.talkers === 'male3');
  const runs = await repeat({ ...setting, seed }, RUNS, async (draw) =>
    score(await mix(draw.talkers(3), condition.simulation(draw))),
  );
  return ['simulated', ...scoreCells(meanScore(runs), theirs)];
}

/** Here and below, the thesis's SDR, SIR and SAR, as the mean of three sources. */
const TABLE_4_1 = { female3: [9.45, 9.46, 39.8], male3: [9.36, 9.36, 56.04] };

export const singleSourcePoints: Experiment = async (setting) => {
  const rows = await inTurn(Object.entries(TABLE_4_1), ([talkers, theirs]) =>
    inTurn(['pseudo-inverse', 'l1', 'wiener'] as const, async (recovery) => [
      talkers,
      `\`${recovery}\``,
      ...(await cellsFor(setting, panned(talkers), { method: 'ssp', recovery }, theirs)),
    ]),
  );
  return table('Kumar, Table 4.1: `ssp`', ['Talkers', 'Recovery', 'Audio', 'SDR', 'SIR', 'SAR'], rows.flat());
};

const ROOMS = [
  { spacing: '5cm', talkers: 'female3', ms: 130, ssp: [4.37, 4.82, 21.12], capsnet: [5.21, 5.21, 36.76] },
  { spacing: '5cm', talkers: 'female3', ms: 250, ssp: [4.87, 4.73, 20.43], capsnet: [3.88, 3.88, 35.01] },
  { spacing: '5cm', talkers: 'male3', ms: 130, ssp: [4.14, 3.96, 21.86], capsnet: [3.88, 3.88, 36.82] },
  { spacing: '5cm', talkers: 'male3', ms: 250, ssp: [4.15, 3.85, 19.47], capsnet: [4.6, 4.59, 35.34] },
  { spacing: '1m', talkers: 'female3', ms: 130, ssp: [4.15, 4.05, 24.74], capsnet: [4.67, 4.67, 27.64] },
  { spacing: '1m', talkers: 'female3', ms: 250, ssp: [3.93, 4.72, 21.25], capsnet: [5.37, 5.37, 25.79] },
  { spacing: '1m', talkers: 'male3', ms: 130, ssp: [4.13, 4.05, 25.67], capsnet: [4.53, 4.54, 26.39] },
  { spacing: '1m', talkers: 'male3', ms: 250, ssp: [4.57, 4.43, 22.89], capsnet: [4.77, 4.66, 25.95] },
] as const;

function inRooms(
  tables: string,
  method: 'ssp-convolutive' | 'capsnet',
  column: 'ssp' | 'capsnet',
): Experiment {
  return async (setting) => {
    const rows = await inTurn(ROOMS, async ({ spacing, talkers, ms, ...theirs }) => [
      spacing,
      talkers,
      `${ms} ms`,
      ...(await cellsFor(setting, reverberant(talkers, ms, spacing), { method }, theirs[column])),
    ]);
    const header = ['Spacing', 'Talkers', 'Reverberation', 'Audio', 'SDR', 'SIR', 'SAR'];
    return table(`Kumar, Tables ${tables}: \`${method}\``, header, rows);
  };
}

export const convolutivePoints = inRooms('4.2 and 4.3', 'ssp-convolutive', 'ssp');
export const capsules = inRooms('5.2 and 5.3', 'capsnet', 'capsnet');
