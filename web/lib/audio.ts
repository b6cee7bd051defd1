import { UnbraidError } from './errors.js';

const MOST_HOURS = 24;
/** For audio that is held whole. */
const MOST_GIGABYTES = 4;

/** Samples in memory: one array per channel, all of one length. */
export type Audio = { channels: Float32Array[]; sampleRate: number; overlap?: Overlap };

/**
 * Where files of one recording start or end apart: the samples [start, end) that all of them hold. Only these are
 * learned from, since a microphone that is off looks like one more source.
 */
export type Overlap = { start: number; end: number };

/** Audio that is read a stretch at a time, so that its length does not matter. */
export interface AudioReader {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Samples per channel. */
  readonly length: number;
  readonly overlap?: Overlap;
  /** Samples [start, end) of every channel, in arrays that the caller may keep. */
  read(start: number, end: number): Promise<Float32Array[]>;
}

export function checkAudio(audio: Audio, name = 'The audio'): void {
  const refuse = (fault: string) => new UnbraidError('invalid-audio', `${name} ${fault}.`);
  const channels: unknown = audio?.channels;
  if (!Array.isArray(channels) || channels.length === 0 || !channels.every(isFloat32Array)) {
    throw refuse('must have a list of Float32Array channels, as `await readAudio(file)` gives');
  }
  if (channels.some(({ length }) => length !== channels[0].length))
    throw refuse('has channels of differing lengths');
  if (!(Number.isFinite(audio.sampleRate) && audio.sampleRate > 0))
    throw refuse('must have a positive sample rate');
}

/** Unlike instanceof, this holds for arrays from another frame. */
function isFloat32Array(value: unknown): value is Float32Array {
  return Object.prototype.toString.call(value) === '[object Float32Array]';
}

export function silence(channelCount: number, length: number): Float32Array[] {
  return Array.from({ length: channelCount }, () => new Float32Array(length));
}

const isReader = (input: Audio | AudioReader): input is AudioReader =>
  typeof (input as AudioReader)?.read === 'function';

/** Audio in memory as a reader; a reader as it is. */
export function readerOf(input: Audio | AudioReader): AudioReader {
  if (isReader(input)) {
    checkDuration(input);
    return input;
  }
  checkAudio(input);
  const { channels, sampleRate, overlap } = input;
  return {
    sampleRate,
    overlap,
    channelCount: channels.length,
    length: channels[0].length,
    read: async (start, end) => channels.map((channel) => channel.slice(start, end)),
  };
}

export function overlapOf(reader: AudioReader): AudioReader {
  const { sampleRate, channelCount, overlap: { start = 0, end = Infinity } = {} } = reader;
  const length = Math.max(0, Math.min(end, reader.length) - start);
  return { sampleRate, channelCount, length, read: (from, to) => reader.read(start + from, start + to) };
}

/** All that a reader holds; audio in memory as it is. */
export async function samplesOf(input: Audio | AudioReader): Promise<Audio> {
  return isReader(input)
    ? { channels: await input.read(0, input.length), sampleRate: input.sampleRate }
    : input;
}

export function checkDuration({ length, sampleRate }: AudioReader): void {
  const hours = length / sampleRate / 3600;
  if (hours > MOST_HOURS) {
    throw new UnbraidError(
      'too-large',
      `The recording lasts ${hours.toFixed(1)} hours; the limit is ${MOST_HOURS}.`,
    );
  }
}

export function checkFitsMemory(samples: number, subject: string, streamingForm: string): void {
  if (4 * samples <= MOST_GIGABYTES * 1e9) return;
  const size = `${((4 * samples) / 1e9).toFixed(1)} GB of memory`;
  throw new UnbraidError(
    'too-large',
    `${subject} would take ${size}, and the limit is ${MOST_GIGABYTES}; use ${streamingForm}.`,
  );
}
