import { Command, InvalidArgumentError } from 'commander';
import { type BitDepth, mix, type Scene } from 'unbraid';
import { writeFolder } from './folder.js';
import { readEach } from './inputs.js';
import { numberOrText } from './methods.js';
import { interruption, printable, printJson, progressDisplay, warn } from './terminal.js';
import { numbered, type OutputFlags, outputFlags, writeTracks } from './tracks.js';

type Flags = OutputFlags & { room?: number[][]; rt60?: number; positions?: number[][]; threads?: number };

function table(text: string): number[][] {
  const rows = text.split(/[;/]/).map((row) =>
    row
      .trim()
      .split(/\s*,\s*|\s+/)
      .map(numberOrText),
  );
  if (rows.flat().some((cell) => typeof cell !== 'number')) {
    throw new InvalidArgumentError(
      'Give numbers with "," between them and "/" between rows, as in 1,0.5/0.3,1.',
    );
  }
  return rows as number[][];
}

async function run(
  inputs: string[],
  { out, force, json, bitDepth, threads, room, rt60, positions, ...rest }: Flags,
): Promise<void> {
  if ((room === undefined) !== (rt60 === undefined)) throw new Error('A room needs both --room and --rt60.');
  if (!('gains' in rest) && !('microphones' in rest && positions))
    throw new Error('Give either --gains, or --microphones and --positions.');
  // The library checks the scene, and names what is wrong with it.
  const scene = {
    ...rest,
    ...(positions && { sources: positions }),
    ...(room && { room: { size: room.flat(), rt60 } }),
  } as Scene;
  const sources = await readEach(inputs);
  let warnings: string[] = [];
  const files = await writeFolder(
    { out, force, inputs, names: /^(mix|image-[1-9]\d?|noise)\.wav$/ },
    async (create) => {
      const { mixture, images, noise } = await mix(sources, scene, {
        threads,
        signal: interruption,
        onProgress: progressDisplay(),
      });
      const tracks = {
        'mix.wav': mixture,
        ...numbered('image', images),
        ...(noise && { 'noise.wav': noise }),
      };
      warnings = await writeTracks(
        create,
        [tracks],
        mixture.channels[0].length,
        Number(bitDepth) as BitDepth,
      );
    },
  );
  warn(warnings);
  if (json) printJson({ warnings, files });
  else console.log(files.map(printable).join('\n'));
}

export const mixCommand = new Command('mix')
  .description('Simulate a recording of known sources; writes mix.wav, and image-1.wav and so on')
  .argument('<file...>', 'A mono file per source, or one file with a source per channel')
  .option('--gains <table>', 'A row per microphone and a column per source, as in 1,0.5/0.3,1', table)
  .option('--delays <table>', 'In samples, laid out like the gains', table)
  .option('--microphones <table>', 'Instead of gains: x,y,z in metres, a row each', table)
  .option('--positions <table>', 'x,y,z of each source', table)
  .option('--room <x,y,z>', 'The size of a room around them; without it, a free field', table)
  .option('--rt60 <seconds>', "The room's reverberation time", numberOrText)
  .option('--snr <dB>', 'Adds white noise this far below the mixture', numberOrText)
  .option('--seed <n>', 'Seed of the noise', numberOrText)
  .option('--threads <n>', 'Cores to use', numberOrText)
  .action(run);
for (const flag of outputFlags()) mixCommand.addOption(flag);
