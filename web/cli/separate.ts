import { Command, InvalidArgumentError } from 'commander';
import {
  type BitDepth,
  type Block,
  type Findings,
  type MethodOptions,
  methods,
  openAudio,
  separateStream,
} from 'unbraid';
import { writeFolder } from './folder.js';
import { methodFlags, numberOrText } from './methods.js';
import { interruption, printable, printJson, progressDisplay, say, warn } from './terminal.js';
import { type NamedAudio, numbered, type OutputFlags, outputFlags, writeTracks } from './tracks.js';

type Flags = OutputFlags &
  MethodOptions & { channels?: number[]; sync: boolean; images?: boolean; threads?: number };

function channelList(text: string): number[] {
  return text.split(',').flatMap((item) => {
    const [, first, last = first] = /^\s*(\d{1,3})(?:-(\d{1,3}))?\s*$/.exec(item) ?? [];
    if (!(Number(first) <= Number(last))) throw new InvalidArgumentError('Give channels as in 1,2 or 3-6.');
    return Array.from({ length: Number(last) - Number(first) + 1 }, (_, i) => Number(first) + i);
  });
}

async function* named(blocks: AsyncIterable<Block>): AsyncGenerator<NamedAudio> {
  for await (const { sources, residual } of blocks)
    yield { ...numbered('source', sources), ...(residual && { 'residual.wav': residual }) };
}

async function run(
  inputs: string[],
  { out, force, json, bitDepth, channels, sync, ...options }: Flags,
): Promise<void> {
  const signal = interruption;
  const mix = await openAudio(inputs, { channels, sync, signal });
  const warnings: string[] = [];
  const note = (news: string[]) => {
    warn(news);
    warnings.push(...news);
  };
  note(mix.warnings);
  let findings: Omit<Findings, 'learned'> | undefined;
  const files = await writeFolder(
    { out, force, inputs, names: /^(source-([1-9]|1[0-6])|residual)\.wav$/ },
    async (create) => {
      const { blocks, model, hasResidual, learned, ...found } = await separateStream(mix, {
        ...options,
        signal,
        onProgress: progressDisplay(),
      });
      findings = found;
      note(found.warnings);
      if (found.explanation && !json) say(found.explanation);
      note(await writeTracks(create, named(blocks), mix.length, Number(bitDepth) as BitDepth));
    },
  ).finally(mix.close);
  if (json) printJson({ ...findings, warnings, sampleRate: mix.sampleRate, length: mix.length, files });
  else console.log(files.map(printable).join('\n'));
}

export const separateCommand = new Command('separate')
  .description('Write a WAV file for each source in a recording')
  .argument('<file...>', 'A WAV or FLAC file of two or more channels, or one file per microphone')
  .option('-m, --method <id>', `${methods.map(({ id }) => id).join(', ')} (default: auto)`)
  .option('--images', 'Write each source as every microphone heard it')
  .option('--channels <list>', 'Use only these, as in 1,2 or 3-6, counted over all files', channelList)
  .option('--no-sync', 'Do not look for a start offset or clock drift between files')
  .option('--threads <n>', 'Cores to use; the result is the same for any number', numberOrText)
  .action(run);
for (const flag of [...outputFlags(), ...methodFlags()]) separateCommand.addOption(flag);
