// Saab 2005, chapter 4: gains and delays, scored with a gain only.
import { mix, type Point, type Scene, type SeparateOptions } from 'unbraid';
import type { Draw } from './corpus.js';
import { LENGTH } from './saab-sparsity.js';
import {
  type Experiment,
  firstChannels,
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
const ROOM_RUNS = 60;
const ORIGIN: Point = [0, 0, 0];

interface Trial {
  sources: number;
  scene: (draw: Draw) => Scene;
  microphones: number;
  options: SeparateOptions;
  runs?: number;
}

/** `theirs` is the thesis's mean SDR, SIR and SAR. */
async function cellsFor(
  setting: Setting,
  { sources, scene, microphones, options, runs = RUNS }: Trial,
  theirs: readonly number[],
) {
  const scores = await repeat(setting, runs, async (draw) => {
    const { mixture, images } = await mix(draw.talkers(sources, LENGTH), scene(draw));
    return trial({ mixture: firstChannels(mixture, microphones), images }, options, 'gain');
  });
  return scoreCells(meanScore(scores), theirs);
}

const bauss = (sources: number, powerRatio: number) => ({ method: 'bauss', sources, powerRatio }) as const;

const TABLE_4_1 = {
  gains: [
    [0.57, 0.55, 0.42, 0.32, 0.28],
    [0.26, 0.41, 0.49, 0.52, 0.46],
    [0.42, 0.2, 0.55, 0.52, 0.74],
    [0.37, 0.58, 0.47, 0.32, 0.25],
    [0.54, 0.4, 0.24, 0.51, 0.33],
  ],
  delays: [
    [0, 0, 0, 0, 0],
    [0.01, -0.62, 0.08, 0.72, 0.8],
    [0.42, -0.61, -0.7, 0.71, 0.64],
    [-0.14, 0.36, 0.4, 0.19, 0.29],
    [-0.39, -0.39, -0.24, -0.01, 0.64],
  ],
};

/** In the ranges of Table 4.1. */
function tenRandomPaths(draw: Draw) {
  const paths = (value: (microphone: number) => number) =>
    Array.from({ length: 5 }, (_, m) => Array.from({ length: 10 }, () => value(m)));
  return {
    gains: paths(() => draw.between(0.2, 0.75)),
    delays: paths((m) => (m > 0 ? draw.between(-0.8, 0.8) : 0)),
  };
}

export const givenPaths: Experiment = async (setting) => {
  const five = { sources: 5, scene: () => TABLE_4_1, options: bauss(6, 0.8) };
  const trials: [string, Trial, number[]][] = [
    ['4.2 to 4.4', { ...five, microphones: 5 }, [12.79, 27.11, 13.41]],
    ['4.2 to 4.4', { ...five, microphones: 4 }, [7.95, 17.04, 8.91]],
    ['4.2 to 4.4', { ...five, microphones: 3 }, [5.77, 16.72, 6.56]],
    ['4.2 to 4.4', { ...five, microphones: 2 }, [-0.55, 12.75, 0.02]],
    [
      '4.2 to 4.4',
      { ...five, microphones: 2, options: { method: 'duet', sources: 6 } },
      [-1.95, 8.16, -0.55],
    ],
    [
      '4.5',
      { sources: 10, scene: tenRandomPaths, microphones: 5, options: bauss(12, 0.8) },
      [4.4, 15.1, 5.33],
    ],
    ['4.11', { sources: 2, scene: widePair, microphones: 2, options: bauss(4, 0.75) }, [7.91, 41.26, 7.91]],
  ];
  const rows = await inTurn(trials, async ([tables, each, theirs]) => [
    tables,
    `\`${each.options.method}\``,
    each.microphones,
    `${each.sources} as ${each.options.sources}`,
    ...(await cellsFor(setting, each, theirs)),
  ]);
  const header = ['Tables', 'Method', 'Microphones', 'Sources, and count given', 'SDR', 'SIR', 'SAR'];
  return table('Saab, Tables 4.2 to 4.5 and 4.11', header, rows);
};

function widePair() {
  return {
    microphones: [0, Math.PI].map((side) => toward(ORIGIN, 0.175, side)),
    sources: [90, 150].map((degrees) => toward(ORIGIN, 2, (degrees * Math.PI) / 180)),
  };
}

/** Close enough that no delay exceeds a sample, as the thesis requires. */
function ring(microphones: number, sources: number, draw: Draw) {
  const span = microphones === 2 ? Math.PI : 2 * Math.PI;
  return {
    microphones: Array.from({ length: microphones }, (_, m) =>
      toward(ORIGIN, 0.01, (2 * Math.PI * m) / microphones),
    ),
    sources: draw.azimuths(sources, span).map((azimuth) => toward(ORIGIN, draw.between(1, 2), azimuth)),
  };
}

const POWER_RATIOS = [1, 0.8, 0.6];
/** Tables 4.6 to 4.10: `bauss` at each power ratio, then `duet`. */
// biome-ignore format: a row per table
const RINGS = [
  { microphones: 2, sources: 3, theirs: [[9.61, 20.29, 10.68], [9.44, 22.16, 10.59], [9.05, 25.78, 9.75], [8.72, 24.28, 9.25]] },
  { microphones: 3, sources: 3, theirs: [[12.71, 19.73, 14.23], [13.77, 28.92, 14.08], [13.01, 40.19, 13.03], [7.91, 22.62, 8.21]] },
  { microphones: 3, sources: 4, theirs: [[9, 16.99, 10.72], [9.68, 21.2, 10.66], [9.81, 25.92, 10.4], [4.68, 17.44, 7.24]] },
  { microphones: 3, sources: 5, theirs: [[5.56, 13.98, 6.84], [6.14, 16.6, 6.96], [6.38, 19.97, 6.87], [2.39, 12.98, 4.97]] },
  { microphones: 3, sources: 6, theirs: [[4.31, 13.08, 5.75], [4.8, 15.04, 5.88], [5.24, 17.75, 5.96], [1.94, 11.95, 3.72]] },
];

export const anechoicRoom: Experiment = async (setting) => {
  const rows = await inTurn(RINGS, ({ microphones, sources, theirs }) => {
    const common = { sources, runs: ROOM_RUNS, scene: (draw: Draw) => ring(microphones, sources, draw) };
    const trials: [string, Trial][] = [
      ...POWER_RATIOS.map((p): [string, Trial] => [
        `\`bauss\`, p = ${p}`,
        { ...common, microphones, options: bauss(sources, p) },
      ]),
      ['`duet`', { ...common, microphones: 2, options: { method: 'duet', sources } }],
    ];
    return inTurn([...trials.entries()], async ([i, [name, each]]) => [
      microphones,
      sources,
      name,
      ...(await cellsFor(setting, each, theirs[i])),
    ]);
  });
  return table(
    'Saab, Tables 4.6 to 4.10',
    ['Microphones', 'Sources', 'Method', 'SDR', 'SIR', 'SAR'],
    rows.flat(),
  );
};
