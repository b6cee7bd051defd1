import { UnbraidError } from './errors.js';

/** Samples in memory: one array per channel, all of one length. */
export type Audio = { channels: Float32Array[]; sampleRate: number };

/** Audio that is read a stretch at a time, so that its length does not matter. */
export interface AudioReader {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Samples per channel. */
  readonly length: number;
  /** Samples [start, end) of every channel, in arrays that the caller may keep. */
  read(start: number, end: number): Promise<Float32Array[]>;
}

export function checkAudio(audio: Audio, name = 'The audio'): void {
  const refuse = (fault: string) => new UnbraidError('invalid-audio', `${name} ${fault}.`);
  const channels: unknown = audio?.channels;
  if (!Array.isArray(channels) || channels.length === 0 || !channels.every(isFloat32Array)) {
    throw refuse('must have a list of Float32Array channels');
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
