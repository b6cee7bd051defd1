import type { Audio } from '../audio.js';
import { badOption, checkNoneLeft, checkNumber } from '../checks.js';
import { type JobControl, runJob } from '../engine/jobs.js';
import { UnbraidError } from '../errors.js';
import { audioList, checkSameRate, checkSize } from './inputs.js';

const MOST_POSITIONS = 64;

/** x, y and z in metres. */
export type Point = readonly [number, number, number];

interface Paths {
  /** [microphone][source] */
  gains: readonly (readonly number[])[];
  /** [microphone][source], in samples; they may be fractional or negative. */
  delays?: readonly (readonly number[])[];
}

interface Geometry {
  microphones: readonly Point[];
  sources: readonly Point[];
  /** A box with a corner at the origin, and its reverberation time in seconds. Without it, a free field. */
  room?: { size: Point; rt60: number };
}

export type Scene = (Paths | Geometry) & {
  /** Adds white noise this many dB below the mixture. */
  snr?: number;
  /** Of the noise. */
  seed?: number;
};

export interface Mixed {
  /** A channel per microphone: the sum of the images and the noise. */
  mixture: Audio;
  /** Each source as the microphones hear it. */
  images: Audio[];
  noise?: Audio;
  /** In a room: the reverberation time in seconds, measured on the simulated echoes. */
  rt60?: number;
}

interface MixReply {
  mixture: Float32Array[];
  images: Float32Array[];
  noise?: Float32Array[];
  rt60: number;
}

function checkTable(table: unknown, name: string, columns: number, largest: number, rows?: number): void {
  const isRow = (row: unknown) => Array.isArray(row) && row.length === columns;
  if (!Array.isArray(table) || table.length !== (rows ?? table.length) || ![...table].every(isRow)) {
    const count = rows === undefined ? 'rows' : `${rows} row${rows > 1 ? 's' : ''}`;
    throw badOption(`The scene's ${name} must be ${count} of ${columns} number${columns > 1 ? 's' : ''}.`);
  }
  checkNumber(`The count of rows in the scene's ${name}`, table.length, 1, MOST_POSITIONS);
  for (const row of table) {
    for (const value of row) checkNumber(`Each of the scene's ${name}`, value, -largest, largest);
  }
}

function checkedPaths({ gains, delays, ...rest }: Paths, count: number): Paths {
  checkNoneLeft(rest, 'A scene with gains');
  checkTable(gains, 'gains', count, 1e6);
  if (delays !== undefined) checkTable(delays, 'delays', count, 1e6, gains.length);
  return { gains, delays: delays ?? gains.map((row) => row.map(() => 0)) };
}

function checkedGeometry({ microphones, sources, room, ...rest }: Geometry, count: number): Geometry {
  checkNoneLeft(rest, 'A scene with positions');
  checkTable(microphones, 'microphones', 3, 1000);
  checkTable(sources, 'sources', 3, 1000, count);
  if (room === undefined) return { microphones, sources };
  if (!Array.isArray(room?.size) || room.size.length !== 3)
    throw badOption("The room's size must be 3 numbers.");
  const { size, rt60 } = room;
  for (const side of size) checkNumber('Each side of the room', side, 0.5, 1000);
  checkNumber("The room's rt60", rt60, 0, 10);
  for (const [noun, points] of Object.entries({ Microphone: microphones, Source: sources })) {
    const outside = points.findIndex((point) => point.some((x, axis) => x < 0 || x > size[axis]));
    if (outside >= 0) throw badOption(`${noun} ${outside + 1} is outside the room.`);
  }
  return { microphones, sources, room: { size, rt60 } };
}

/** Of one length: the shorter ones end in silence. */
function dryChannels(sources: Audio[]): Float32Array[] {
  for (const [n, source] of sources.entries()) {
    checkSameRate(source, `Source ${n + 1}`, sources[0], 'source 1');
    if (sources.length > 1 && source.channels.length > 1) {
      throw new UnbraidError(
        'invalid-audio',
        `Source ${n + 1} has ${source.channels.length} channels, not one.`,
      );
    }
  }
  const channels = sources.flatMap((source) => source.channels);
  checkNumber('The count of sources', channels.length, 1, MOST_POSITIONS);
  const length = Math.max(...channels.map((channel) => channel.length));
  checkSize(length * channels.length);
  return channels.map((channel) => {
    if (channel.length === length) return channel;
    const padded = new Float32Array(length);
    padded.set(channel);
    return padded;
  });
}

/** Simulates a recording of known sources: a list of mono audio, or one piece with a source per channel. */
export async function mix(
  sources: Audio | readonly Audio[],
  scene: Scene,
  control: JobControl = {},
): Promise<Mixed> {
  const list = audioList(sources, 'Source');
  const channels = dryChannels(list);
  const { sampleRate } = list[0];
  const { snr, seed = 0, ...given } = { ...scene };
  if (!('gains' in given || 'microphones' in given)) {
    throw badOption('The scene must have either gains, or the positions of microphones and sources.');
  }
  const layout =
    'gains' in given ? checkedPaths(given, channels.length) : checkedGeometry(given, channels.length);
  if (snr !== undefined) checkNumber("The scene's snr", snr, -100, 200);
  checkNumber("The scene's seed", seed, 0, 2 ** 32 - 1, 1);
  const width = ('gains' in layout ? layout.gains : layout.microphones).length;
  const samples = (channels.length + 2) * (width + 1) * channels[0].length;
  checkSize(samples);

  const reply = await runJob<MixReply>(
    'mix',
    { channels, sampleRate, scene: { ...layout, snr, seed } },
    // Short of a room, handing the images between threads costs more than making them.
    { ...control, bytesPerThread: 'room' in layout ? 8 * samples : 0 },
  );
  return {
    mixture: { channels: reply.mixture, sampleRate },
    images: channels.map((_, n) => ({
      channels: reply.images.slice(n * width, (n + 1) * width),
      sampleRate,
    })),
    ...(reply.noise && { noise: { channels: reply.noise, sampleRate } }),
    ...('room' in layout && { rt60: reply.rt60 }),
  };
}
