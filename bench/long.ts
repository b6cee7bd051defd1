// Times the command line on long podcast-like recordings that it makes itself, with peak memory and SDR.
//
//   npx tsx bench/long.ts [--minutes 6 60] [--threads 1] [--speech FOLDER]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { program } from 'commander';
import {
  type Audio,
  configure,
  createWavWriter,
  evaluate,
  type Mixed,
  mix,
  openAudio,
  type Point,
  readAudio,
  release,
  writeWav,
} from 'unbraid';

const RATE = 48000;
const TALKERS = 4;
const MINUTE = 60 * RATE;
const inProject = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
/** Makes the measured process print its own peak, in kB. */
const PEAK = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS));`;

async function readVoice(path: string): Promise<Float32Array> {
  // Of files read together, all are brought to the highest rate.
  const blank = await writeWav({ channels: [new Float32Array(1)], sampleRate: RATE });
  const [voice] = (await readAudio([path, blank], { sync: false })).channels;
  const level = Math.sqrt(voice.reduce((total, sample) => total + sample * sample, 0) / voice.length);
  return voice.map((sample) => (0.01 * sample) / level);
}

/** A minute round a table with a close microphone each, in which the first `speaking` take overlapping turns. */
function conversation(voices: Float32Array[], speaking: number): Promise<Mixed> {
  const channels = voices.map(() => new Float32Array(MINUTE));
  for (let turn = 0, start = 0; start < MINUTE; turn++) {
    const [voice, length] = [voices[turn % speaking], (3 + ((3 * turn) % 5)) * RATE];
    for (let t = 0; t < length && start + t < MINUTE; t++) {
      channels[turn % speaking][start + t] =
        Math.min(1, t / 2400, (length - t) / 2400) * voice[(start + t) % voice.length];
    }
    start += length - RATE / 2;
  }
  const ring = (radius: number) =>
    voices.map((_, n): Point => [2.4 + radius * Math.cos(1.5 * n), 2.1 + radius * Math.sin(1.5 * n), 1.2]);
  const room = { size: [5, 4, 2.7] as const, rt60: 0.3 };
  return mix({ channels, sampleRate: RATE }, { microphones: ring(0.45), sources: ring(0.7), room, snr: 45 });
}

async function writeRecording(path: string, minutes: Audio[]): Promise<void> {
  const file = await open(path, 'w');
  const sink = new WritableStream({
    write: async ({ data, position }) => void (await file.write(data, 0, data.length, position)),
    close: () => file.close(),
  });
  const writer = await createWavWriter(sink, {
    sampleRate: RATE,
    channelCount: TALKERS,
    length: minutes.length * MINUTE,
    bitDepth: 24,
  });
  for (const { channels } of minutes) await writer.write(channels);
  await writer.close();
}

/** Each talker at their own microphone, in the last minute. */
async function lastScores(folder: string, { images }: Mixed): Promise<string> {
  const channels: Float32Array[] = [];
  for (let n = 1; n <= TALKERS; n++) {
    const track = await openAudio(join(folder, `source-${n}.wav`));
    channels.push(...(await track.read(track.length - MINUTE, track.length).finally(track.close)));
  }
  const references = { channels: images.map((image, n) => image.channels[n]), sampleRate: RATE };
  const { sources } = await evaluate(references, { channels, sampleRate: RATE });
  return sources.map(({ sdr }) => sdr?.toFixed(1)).join(', ');
}

const options = program
  .option('--minutes <n...>', 'Lengths to run', ['6', '60'])
  .option('--threads <n>', 'Cores to use')
  .option(
    '--speech <folder>',
    `At least ${TALKERS} FLAC files of one talker each`,
    inProject('public/voices'),
  )
  .parse()
  .opts<{ minutes: string[]; threads?: string; speech: string }>();

configure({ wasmUrl: inProject('dist/lib/core.wasm'), workerUrl: inProject('dist/lib/node/worker.js') });
const names = readdirSync(options.speech).filter((name) => name.endsWith('.flac'));
const voices = await Promise.all(
  names.slice(0, TALKERS).map((name) => readVoice(join(options.speech, name))),
);
const [early, late] = [await conversation(voices, TALKERS - 1), await conversation(voices, TALKERS)];

console.log('| Minutes | Seconds | × real time | Peak MB | SDR by talker, dB |\n|---|---|---|---|---|');
for (const minutes of options.minutes.map(Number)) {
  const folder = mkdtempSync(join(tmpdir(), 'unbraid-long-'));
  try {
    const input = join(folder, 'mix.wav');
    // The last talker joins after two thirds.
    await writeRecording(
      input,
      Array.from({ length: minutes }, (_, minute) => (minute + 1 > (2 * minutes) / 3 ? late : early).mixture),
    );
    release();
    const flags = [
      '--out',
      folder,
      '--sources',
      `${TALKERS}`,
      ...(options.threads ? ['--threads', options.threads] : []),
    ];
    const started = performance.now();
    const command = [
      process.execPath,
      '--import',
      PEAK,
      inProject('dist/cli/unbraid.js'),
      'separate',
      input,
      ...flags,
    ];
    // A direct child would count this process's memory in its peak.
    const output = execFileSync('sh', ['-c', '"$@" && true', 'sh', ...command], {
      encoding: 'utf8',
      stdio: 'pipe',
    });
    const seconds = (performance.now() - started) / 1000;
    const megabytes = (Number(output.trim().split('\n').at(-1)) * 1024) / 1e6;
    const cells = [
      minutes,
      seconds.toFixed(1),
      ((60 * minutes) / seconds).toFixed(0),
      megabytes.toFixed(0),
      await lastScores(folder, late),
    ];
    console.log(`| ${cells.join(' | ')} |`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
