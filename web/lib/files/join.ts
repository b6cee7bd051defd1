// Several files as the channels of one recording, on the clock of the first.
import type { AudioReader } from '../audio.js';
import { findClock } from './clock.js';
import { type Clock, onTimeline, SAME_CLOCK, spanOf } from './resample.js';

export type NamedReader = AudioReader & { name: string };

/** Ends that lie this near are one; an offset is known only to within the time that sound takes to cross a room. */
const SAME_END_SECONDS = 0.05;

const secondsText = (seconds: number) => `${Number(Math.abs(seconds).toFixed(3))} s`;

function describe({ offset, drift }: Clock, name: string, first: string): string {
  const when =
    Math.abs(offset) < 0.0005 ? 'with' : `${secondsText(offset)} ${offset > 0 ? 'before' : 'after'}`;
  const start = `${name} starts ${when} ${first}`;
  const pace = `, and its clock runs ${Math.abs(drift * 1e6).toFixed(1)} ppm ${drift > 0 ? 'faster' : 'slower'}`;
  return `${start}${drift === 0 ? '' : pace}; it was brought into step.`;
}

export async function join(
  files: NamedReader[],
  sync: boolean,
  signal?: AbortSignal,
): Promise<AudioReader & { warnings: string[] }> {
  const [first] = files;
  const sampleRate = Math.max(...files.map((file) => file.sampleRate));
  const warnings: string[] = [];
  const clocks: Clock[] = [];
  for (const file of files) {
    if (file.sampleRate < sampleRate)
      warnings.push(`${file.name} was resampled from ${file.sampleRate} to ${sampleRate} Hz.`);
    const clock = sync && file !== first ? await findClock(first, file, signal) : SAME_CLOCK;
    if (clock && clock !== SAME_CLOCK) warnings.push(describe(clock, file.name, first.name));
    if (!clock && file.length !== first.length) {
      warnings.push(
        `No sound was found that ${file.name} shares with ${first.name}, so they are taken to start together.`,
      );
    }
    clocks.push(clock ?? SAME_CLOCK);
  }

  const spans = files.map((file, i) => spanOf(file, clocks[i]));
  // It begins with the first file, unless two others, which is enough to separate, were already recording.
  const secondStart = spans.map(([start]) => start).sort((a, b) => a - b)[1];
  const lead = secondStart < -SAME_END_SECONDS ? Math.round(-secondStart * sampleRate) : 0;
  const ends = spans.map(([, end], i) =>
    clocks[i] !== SAME_CLOCK && end < spans[0][1] + SAME_END_SECONDS ? 0 : end,
  );
  const end = Math.max(...ends);
  for (const [i, { name }] of files.entries()) {
    const missing = end - spans[i][1];
    if (missing > SAME_END_SECONDS)
      warnings.push(`${name} ends ${secondsText(missing)} early, which limits the separation from there.`);
  }
  const length = lead + Math.round(end * sampleRate);
  const overlap = {
    start: lead + Math.ceil(Math.max(...spans.map((span) => span[0])) * sampleRate),
    end: lead + Math.round(Math.min(...spans.map((span) => span[1])) * sampleRate),
  };
  const shared = overlap.end - overlap.start;
  // Of three or more, one that is mostly off should not decide what is learned from.
  const partial =
    length - shared > SAME_END_SECONDS * sampleRate && (files.length === 2 || shared > length / 2);

  const readers = files.map((file, i) => onTimeline(file, clocks[i], sampleRate, { signal }));
  return {
    sampleRate,
    channelCount: files.reduce((count, file) => count + file.channelCount, 0),
    length,
    ...(partial && { overlap }),
    warnings,
    async read(from, to) {
      const channels: Float32Array[] = [];
      for (const read of readers) channels.push(...(await read(from - lead, to - lead)));
      return channels;
    },
  };
}
