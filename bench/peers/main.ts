// Times Unbraid against native peers on the same audio, and prints a Markdown table.
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { Option, program } from 'commander';
import { type Audio, evaluate, readAudio, separate, writeWav } from 'unbraid';
import { stop } from '../../scripts/shell.js';
import { folder, printHeading, printRow } from '../support/scratch.js';
import { learning, optionsFor, peerCanRun, type Row, repeats, rows } from './rows.js';
import { type Measurement, prepare, runNode, runPeer, startChromium } from './runners.js';
import { madeScene, roughEstimates, type Scene, scenesIn } from './scenes.js';

const names = rows.map((row) => row.ours);
const flags = program
  .name('npm run bench --')
  .addOption(new Option('--rows <name...>', 'what to time').choices(names).default(names))
  .addOption(
    new Option('--channels <count...>', 'microphones in the audio that it makes')
      .choices(['2', '3', '4', '5', '6', '7', '8'])
      .default(['2', '3', '4', '8']),
  )
  .option(
    '--scenes <folder>',
    'use its folders with mix.wav and references.wav (the sources at microphone 1)',
  )
  .option('--no-chromium', 'time in Node only')
  .parse()
  .opts<{ rows: string[]; channels: string[]; scenes?: string; chromium: boolean }>();

prepare(folder);
const chromium = flags.chromium ? await startChromium(folder) : undefined;

/** A source that was not found counts as this, as does one that scores worse. */
const WORST_SDR = -10;

async function meanSdr({ references }: Scene, estimates: Audio): Promise<number> {
  const { sources } = await evaluate(references, estimates, { variant: 'sources' });
  const total = sources.reduce((sum, { sdr }) => sum + Math.max(sdr ?? WORST_SDR, WORST_SDR), 0);
  return total / sources.length;
}

/** From a call of its own, since the peers give every source at the first microphone. */
async function ourSdr(row: Row, scene: Scene, input: Audio): Promise<number> {
  const options = optionsFor(row, scene);
  if (!options) return meanSdr(scene, input);
  const { sources } = await separate(input, { ...options, images: true });
  return meanSdr(scene, { ...input, channels: sources.map((image) => image.channels[0]) });
}

/** The slowest peer serves two rows, and runs once. */
const peerRuns = new Map<string, Required<Measurement>>();

async function measurePeer(row: Row, scene: Scene, key: string): Promise<Required<Measurement>> {
  const known = peerRuns.get(key);
  if (known) return known;
  const run = runPeer(folder, { peer: row.peer, ...learning(scene), ...repeats });
  const scored = {
    ...run,
    sdr: run.sdr ?? (await meanSdr(scene, await readAudio(join(folder, 'peer.wav')))),
  };
  peerRuns.set(key, scored);
  return scored;
}

async function compare(row: Row, scene: Scene, index: number): Promise<string[]> {
  const channels = scene.mixture.channels.length;
  const heading = [`\`${row.ours}\``, row.peer, scene.name, String(channels)];
  if (!peerCanRun(row, scene)) return [...heading, 'the peer cannot'];
  const input = row.ours === 'evaluate' ? roughEstimates(scene) : scene.mixture;
  writeFileSync(join(folder, 'input.wav'), await writeWav(input, { bitDepth: 32 }));
  writeFileSync(join(folder, 'references.wav'), await writeWav(scene.references, { bitDepth: 32 }));

  const trial = { options: optionsFor(row, scene), ...repeats };
  const peer = await measurePeer(row, scene, `${row.peer} ${index}`);
  const node = runNode(folder, trial);
  const browser = await chromium?.seconds(trial);
  const floor = row.floors[channels <= 4 ? 0 : 1];
  const speed = (seconds: number) => {
    const ratio = peer.seconds / seconds;
    return [seconds.toFixed(3), `${ratio.toFixed(1)}×${ratio < floor ? ` (under ${floor}×)` : ''}`];
  };
  return [
    ...heading,
    peer.seconds.toFixed(3),
    ...speed(node.seconds),
    ...(browser === undefined ? [] : speed(browser)),
    ...[peer, node].map(({ peakBytes }) => (peakBytes / 1e6).toFixed(0)),
    ...[peer.sdr, await ourSdr(row, scene, input)].map((sdr) => sdr.toFixed(2)),
  ];
}

async function* scenesFor(row: Row): AsyncGenerator<Scene> {
  if (flags.scenes) yield* scenesIn(flags.scenes);
  else for (const channels of flags.channels) yield madeScene(row.audio, Number(channels));
}

const columns = [
  ...['Ours', 'Peer', 'Audio', 'Channels', 'Peer, s', 'Node, s', 'Ratio'],
  ...(chromium ? ['Chromium, s', 'Ratio'] : []),
  ...['Peer, MB', 'Node, MB', 'Peer, SDR', 'Ours, SDR'],
];
const hosts = [`Node ${process.versions.node}`, ...(chromium ? [`Chromium ${chromium.version}`] : [])];
console.log(`${cpus()[0].model}, ${cpus().length} cores; ${hosts.join(', ')}. Unbraid runs on one thread.\n`);
printHeading(columns);
try {
  for (const row of rows.filter(({ ours }) => flags.rows.includes(ours))) {
    let count = 0;
    for await (const scene of scenesFor(row)) printRow(await compare(row, scene, count++));
    if (count === 0) stop(`No folder in ${flags.scenes} holds mix.wav and references.wav.`);
  }
} finally {
  await chromium?.close();
}
