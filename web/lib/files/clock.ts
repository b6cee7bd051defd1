// Finds one file's start offset and clock drift against another, from a bounded amount of each.
import type { AudioReader } from '../audio.js';
import { runJob } from '../engine/jobs.js';
import { type Clock, onTimeline, SAME_CLOCK, spanOf } from './resample.js';

type Match = { time: number; offset: number; clarity: number };
type Slip = { delay: number; drift: number; likeness: number; likenessAsGiven: number };

const MATCH_RATE = 2000;
/** Seconds at the start of both files that are searched, each only if the one before held no match. */
const HEADS = [20, 80, 400];
const CLEAR_MATCH = 1.8;
const PROBE_RATE = 8000;
const MOST_PROBES = 48;
const SHORTEST_SECONDS = 2;
/** Files that share next to no sound stay far below this, and microphones in one room reach a hundred times as much. */
const CHANCE_LIKENESS = 1e-3;

const secondsOf = ({ length, sampleRate }: AudioReader) => length / sampleRate;

const corrected = ({ offset, drift }: Clock, slip: Slip) => ({
  offset: offset + slip.delay,
  drift: drift + slip.drift,
});

/** The first channel of `seconds` from `time`. */
async function sample(
  file: AudioReader,
  clock: Clock,
  rate: number,
  time: number,
  seconds: number,
  signal?: AbortSignal,
) {
  const first: AudioReader = {
    ...file,
    channelCount: 1,
    read: async (start, end) => (await file.read(start, end)).slice(0, 1),
  };
  const start = Math.round(time * rate);
  const [channel] = await onTimeline(first, clock, rate, { signal, lobes: 8 })(
    start,
    start + Math.floor(seconds * rate),
  );
  return channel;
}

async function findMatch(
  reference: AudioReader,
  other: AudioReader,
  signal?: AbortSignal,
): Promise<Match | undefined> {
  for (const seconds of HEADS) {
    const headOf = async (file: AudioReader) => [
      await sample(file, SAME_CLOCK, MATCH_RATE, 0, Math.min(seconds, secondsOf(file)), signal),
    ];
    const request = {
      reference: await headOf(reference),
      other: await headOf(other),
      sampleRate: MATCH_RATE,
    };
    const match = await runJob<Match>('match', request, { signal });
    if (match.clarity >= CLEAR_MATCH) return match;
    if (seconds >= Math.max(secondsOf(reference), secondsOf(other))) break;
  }
}

/** What `clock` still gets wrong, from probes spread over `seconds` from `start`. */
async function measureSlip(
  reference: AudioReader,
  other: AudioReader,
  clock: Clock,
  start: number,
  seconds: number,
  signal?: AbortSignal,
): Promise<Slip> {
  const count = Math.min(MOST_PROBES, Math.floor(2 * seconds));
  const duration = Math.min(1, seconds / count);
  const request = {
    reference: [] as Float32Array[],
    other: [] as Float32Array[],
    times: [] as number[],
    sampleRate: PROBE_RATE,
  };
  for (let i = 0; i < count; i++) {
    const time = start + (i * (seconds - duration)) / (count - 1);
    request.reference.push(await sample(reference, SAME_CLOCK, PROBE_RATE, time, duration, signal));
    request.other.push(await sample(other, clock, PROBE_RATE, time, duration, signal));
    request.times.push(time + duration / 2);
  }
  return runJob<Slip>('slip', request, { signal });
}

/** `SAME_CLOCK` if the files are in step as they stand; undefined if they have no sound in common. */
export async function findClock(
  reference: AudioReader,
  other: AudioReader,
  signal?: AbortSignal,
): Promise<Clock | undefined> {
  if ([reference, other].some((file) => secondsOf(file) < SHORTEST_SECONDS || file.sampleRate < PROBE_RATE))
    return;
  const match = await findMatch(reference, other, signal);
  if (!match) return;
  const [from, to] = spanOf(other, { offset: match.offset, drift: 0 });
  const start = Math.max(0, from);
  const common = Math.min(secondsOf(reference), to) - start;
  if (common < SHORTEST_SECONDS) return;

  // Each span tells the drift well enough to keep the probes of the next aligned.
  const spans = [30, 480, 7680].filter((seconds) => seconds < common / 2);
  spans.push(common);
  let clock = { offset: match.offset, drift: 0 };
  for (const seconds of spans) {
    const first = Math.max(start, Math.min(match.time - seconds / 2, start + common - seconds));
    const slip = await measureSlip(reference, other, clock, first, seconds, signal);
    clock = corrected(clock, slip);
  }
  const offset = clock.offset + clock.drift * (start + common / 2);
  const without = await measureSlip(reference, other, { offset, drift: 0 }, start, common, signal);
  const last = await measureSlip(reference, other, clock, start, common, signal);
  clock = corrected(clock, last);
  /** How much better the drift explains the probes than an offset alone. */
  const gain = (last.likeness + CHANCE_LIKENESS) / (without.likenessAsGiven + CHANCE_LIKENESS);

  // Sound takes time to cross a room, and talkers move. Files of one shape most likely come from one recorder, so it
  // takes more to blame their clocks.
  const twins = reference.length === other.length && reference.sampleRate === other.sampleRate;
  const [soundDelay, movement] = twins ? [0.03, 1.15] : [0.012, 1.08];
  if (Math.abs(offset) < soundDelay && !(gain > movement)) return SAME_CLOCK;
  return gain > 1.01 ? clock : { offset: Math.round(offset * other.sampleRate) / other.sampleRate, drift: 0 };
}
