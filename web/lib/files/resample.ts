import { type AudioReader, silence } from '../audio.js';
import { runJob } from '../engine/jobs.js';

/** How a file's clock stands to a timeline: what happens at t seconds is at `offset + (1 + drift) · t` in the file. */
export type Clock = { offset: number; drift: number };

export const SAME_CLOCK: Clock = { offset: 0, drift: 0 };

/** Samples per channel that go to a worker at once. */
const PIECE = 2 ** 19;

/** The seconds of the timeline that a file covers. */
export function spanOf(
  { length, sampleRate }: AudioReader,
  { offset, drift }: Clock,
): [start: number, end: number] {
  return [-offset / (1 + drift), (length / sampleRate - offset) / (1 + drift)];
}

/**
 * Reads a file on a timeline at `sampleRate`, with silence where it has nothing. Samples are copied if they fall on the
 * timeline's own, and otherwise pass a filter that has `lobes` lobes on each side.
 */
export function onTimeline(
  file: AudioReader,
  { offset, drift }: Clock,
  sampleRate: number,
  { signal, lobes = 32 }: { signal?: AbortSignal; lobes?: number },
): AudioReader['read'] {
  const step = ((1 + drift) * file.sampleRate) / sampleRate;
  const origin = offset * file.sampleRate;
  const copies = step === 1 && Math.abs(origin - Math.round(origin)) < 1e-4;
  const reach = copies ? 0 : Math.ceil(lobes * Math.max(1, step));
  const piece = copies ? Infinity : Math.ceil(PIECE / Math.max(1, step));
  return async (start, end) => {
    const result = silence(file.channelCount, end - start);
    for (let at = start; at < end; at += piece) {
      const length = Math.min(piece, end - at);
      const position = copies ? Math.round(origin) + at : origin + at * step;
      const from = Math.max(0, Math.floor(position) - reach);
      const to = Math.min(file.length, Math.ceil(position + length * step) + reach);
      if (from >= to) continue;
      const channels = await file.read(from, to);
      const request = { channels, first: position - from, step, length, reach };
      const part = copies ? channels : await runJob<Float32Array[]>('resample', request, { signal });
      for (const [c, channel] of part.entries())
        result[c].set(channel, copies ? from - position : at - start);
    }
    return result;
  };
}
