import { UnbraidError } from '../errors.js';

export interface LiveOptions {
  /** Microphones, from 2 to 16. */
  channelCount: number;
  /** From 8000 to 192000 Hz. */
  sampleRate: number;
  /** No more than there are microphones, and by default as many. */
  sources?: number;
  /** Give each source as every microphone hears it, not only the one that hears it best. */
  images?: boolean;
}

export type LiveSettings = Required<LiveOptions>;

export const PROCESSOR_NAME = 'unbraid-live';

export function liveSettings(options: LiveOptions): LiveSettings {
  const { channelCount, sampleRate, sources = channelCount, images = false } = { ...options };
  const refuse = (name: string, rule: string, value: unknown) =>
    new UnbraidError('invalid-option', `The option ${name} must be ${rule}, not ${value}.`);
  if (channelCount === 1)
    throw new UnbraidError('mono', 'The input is mono; separation needs two or more microphones.');
  if (!(Number.isInteger(channelCount) && channelCount >= 2 && channelCount <= 16))
    throw refuse('channelCount', 'a whole number from 2 to 16', channelCount);
  if (!(Number.isFinite(sampleRate) && sampleRate >= 8000 && sampleRate <= 192000))
    throw refuse('sampleRate', 'from 8000 to 192000', sampleRate);
  if (!(Number.isInteger(sources) && sources >= 1)) throw refuse('sources', 'a whole number from 1', sources);
  if (sources > channelCount) {
    throw new UnbraidError(
      'too-many-sources',
      `Live separation needs a microphone for each source, and there are ${channelCount} for ${sources}.`,
    );
  }
  return { channelCount, sampleRate, sources, images: Boolean(images) };
}
