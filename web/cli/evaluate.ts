import { Command, Option } from 'commander';
import { type EvaluateOptions, evaluate, type Scores, type SourceScores } from 'unbraid';
import { readEach } from './inputs.js';
import { numberOrText } from './methods.js';
import { interruption, printJson, printTable, progressDisplay, warn } from './terminal.js';

type Flags = Omit<EvaluateOptions, 'mixture' | 'noise'> & {
  references: string[];
  estimates: string[];
  mixture?: string;
  noise?: string;
  json?: boolean;
};

const HEADINGS = { sdr: 'SDR', isr: 'ISR', sir: 'SIR', snr: 'SNR', sar: 'SAR', siSdr: 'SI-SDR' } as const;

const decibels = (value?: number | null) => value?.toFixed(2) ?? '-';

/** A lone file holds a source in each channel, unless it is an image. */
const labelOf = (files: string[], index: number, areImages: boolean) =>
  files.length > 1 || areImages ? files[index] : `${files[0]}, channel ${index + 1}`;

function printScores(
  sources: SourceScores[],
  { references, estimates, mixture }: Flags,
  areImages: boolean,
): void {
  const names = (Object.keys(HEADINGS) as (keyof typeof HEADINGS)[]).filter((name) =>
    sources.some((source) => name in source),
  );
  const cells = (scores: Scores, gain?: number | null) => [
    ...names.map((name) => decibels(scores[name])),
    ...(mixture ? [decibels(gain)] : []),
    scores.unscorable ?? '',
  ];
  const rows = sources.flatMap((source, n) => [
    [
      labelOf(references, n, areImages),
      source.estimate === null ? '-' : labelOf(estimates, source.estimate, areImages),
      ...cells(source, source.improvement?.sdr),
    ],
    ...(source.frames ?? []).map((frame) => [
      `  ${frame.start.toFixed(2)} to ${frame.end.toFixed(2)} s`,
      '',
      ...cells(frame),
    ]),
  ]);
  printTable([
    ['Reference', 'Estimate', ...names.map((name) => HEADINGS[name]), ...(mixture ? ['SDR gain'] : []), ''],
    ...rows,
  ]);
}

async function run(flags: Flags): Promise<void> {
  const { references, estimates, mixture, noise, json, ...options } = flags;
  const [truth, guesses] = [await readEach(references), await readEach(estimates)];
  const [mixed] = await readEach(mixture ? [mixture] : []);
  const [added] = await readEach(noise ? [noise] : []);
  const result = await evaluate(truth, guesses, {
    ...options,
    mixture: mixed,
    noise: added,
    signal: interruption,
    onProgress: progressDisplay(),
  });
  warn(result.warnings);
  if (json) return printJson(result);
  console.log(`BSS Eval, variant "${result.variant}", in dB`);
  printScores(result.sources, flags, result.variant === 'images');
}

export const evaluateCommand = new Command('evaluate')
  .description('Score estimates against the true sources with BSS Eval')
  .requiredOption('--references <file...>', 'A file per true source, or one with a source per channel')
  .requiredOption('--estimates <file...>', 'The separated tracks, likewise')
  .option('--mixture <file>', 'Adds the improvement over the mixture')
  .option('--noise <file>', 'The noise in the mixture; adds SNR')
  .addOption(
    new Option(
      '--variant <name>',
      'What an estimate may do to its source: a filter of 512 taps, a gain, or nothing',
    ).choices(['sources', 'gain', 'images']),
  )
  .addOption(
    new Option('--pairing <name>', 'The best pairing, or the files in the order given').choices([
      'best',
      'given',
    ]),
  )
  .option('--channel <n>', 'Score only this channel of tracks that have several', numberOrText)
  .option('--frame-seconds <n>', 'Adds scores for each frame of this length', numberOrText)
  .option('--hop-seconds <n>', 'From one frame to the next; by default, a frame', numberOrText)
  .option('--threads <n>', 'Cores to use', numberOrText)
  .option('--json', 'Print the scores as JSON')
  .action(run);
