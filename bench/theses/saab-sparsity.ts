// Saab 2005, chapter 2: how sparse speech is, and what sparsity lets one recover.
import { recoverability, sparsity } from 'unbraid';
import { Draw } from './corpus.js';
import { beside, type Experiment, inTurn, table } from './trial.js';

/** Samples in each of the thesis's sentences. */
export const LENGTH = 50_000;

const TABLE_2_2 = [
  [2.68, 2.27, 2.7, 16.95, 14.1],
  [5.02, 4.57, 5.52, 24.6, 23.76],
  [9.41, 9.14, 11.03, 34.56, 38.97],
  [13.65, 13.7, 16.43, 41.64, 51.1],
];

export const speechSparsity: Experiment = async ({ corpus, seed }) => {
  const { shares, domains } = await sparsity(
    new Draw(corpus, seed).talkers(Math.min(50, corpus.talkers.length), LENGTH),
  );
  const rows = shares.map((share, row) => [
    `${Math.round(100 * share)} %`,
    ...domains.map(({ fractions }, column) => beside(100 * fractions[row], TABLE_2_2[row][column])),
  ]);
  const header = ['Power', 'STFT, 32 ms', 'STFT, 64 ms', 'STFT, 128 ms', 'Fourier', 'Time'];
  return table('Saab, Table 2.2: percentage of coefficients that hold the power', header, rows);
};

/** [microphones − 2][active sources − 1] */
const TABLE_2_3 = [
  [100, 10.2],
  [100, 44.3, 5.6],
  [100, 64.7, 23, 4.4],
  [100, 92.1, 61.3, 26.2, 5],
  [100, 94.6, 72.8, 43.4, 20.3, 4.8],
  [100, 100, 98.2, 86.1, 58.4, 31.1, 8.8],
  [100, 100, 99.9, 98.1, 87.8, 70.4, 41.9, 17.6],
  [100, 100, 100, 99.9, 99.2, 95.6, 84.5, 64.8, 36.9],
  [100, 100, 100, 100, 100, 100, 100, 100, 100, 100],
];
const TABLE_2_4 = [
  [303, 2.6],
  [301, 6.6, 3.1],
  [297, 9.4, 5.8, 4],
  [281, 16.1, 10.2, 7.6, 5.4],
  [285, 16.6, 11.9, 9.1, 7.6, 6.1],
  [296, 283, 27.7, 18.9, 13.8, 11.2, 8.9],
  [281, 294, 54.2, 29.2, 20.4, 16.6, 13.5, 11.7],
  [285, 286, 285, 50.8, 34.9, 28.7, 22.1, 18.4, 15.4],
  [288, 287, 276, 288, 288, 288, 284, 287, 287, 287],
];

export const recovery: Experiment = async ({ seed }) => {
  const results = await inTurn(TABLE_2_3, ({ length }) =>
    recoverability({ microphones: length, sources: 10, seed }),
  );
  const counts = Array.from({ length: 10 }, (_, i) => i + 1);
  const header = ['Microphones', ...counts.map((count) => `${count} active`)];
  const rows = (theirs: number[][], figure: 'exact' | 'snr', scale: number) =>
    results.map((ours, row) => [
      ours.length,
      ...counts.map((_, i) => (ours[i] ? beside(scale * ours[i][figure], theirs[row][i], 0) : '')),
    ]);
  return [
    table(
      'Saab, Table 2.3: percentage of points recovered exactly, of ten sources',
      header,
      rows(TABLE_2_3, 'exact', 100),
    ),
    table('Saab, Table 2.4: SNR of the same recovery', header, rows(TABLE_2_4, 'snr', 1)),
  ].join('\n');
};
