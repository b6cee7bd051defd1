// Reruns the experiments of the two theses, and prints our figures beside theirs as Markdown.
import { InvalidArgumentError, Option, program } from 'commander';
import '../support/scratch.js';
import { readCorpus } from './corpus.js';
import { fastIca, noisyRooms } from './kumar-ica.js';
import { capsules, convolutivePoints, singleSourcePoints } from './kumar-sparse.js';
import { anechoicRoom, givenPaths } from './saab-demixing.js';
import { recovery, speechSparsity } from './saab-sparsity.js';
import type { Setting } from './trial.js';

const EXPERIMENTS = {
  'kumar-3.1': fastIca,
  'kumar-3.7': noisyRooms,
  'kumar-4.1': singleSourcePoints,
  'kumar-4.2': convolutivePoints,
  'kumar-5.2': capsules,
  'saab-2.2': speechSparsity,
  'saab-2.3': recovery,
  'saab-4.2': givenPaths,
  'saab-4.6': anechoicRoom,
};

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1.');
}

async function run(
  folder: string,
  { only, ...setting }: { only?: string[] } & Omit<Setting, 'corpus'>,
): Promise<void> {
  const corpus = await readCorpus(folder);
  console.log(`${corpus.talkers.length} talkers. The thesis's figure follows ours in brackets.\n`);
  for (const [name, experiment] of Object.entries(EXPERIMENTS)) {
    if (!only || only.includes(name)) console.log(await experiment({ corpus, ...setting }));
  }
}

await program
  .name('npm run bench:theses --')
  .argument('<folder>', 'talkers and recordings, as docs/theses.md describes')
  .addOption(new Option('--only <experiments...>', 'run these alone').choices(Object.keys(EXPERIMENTS)))
  .option('--runs <count>', 'draws per simulated condition', count)
  .option('--seed <number>', 'of the draws', count, 1)
  .action(run)
  .parseAsync()
  .catch((error: Error) => program.error(error.message));
