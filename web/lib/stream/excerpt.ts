// Draws what to learn from out of a long recording: probes all of it, and joins the stretches that the core chooses.
import { type Audio, type AudioReader, silence } from '../audio.js';
import { type JobControl, runJob } from '../engine/jobs.js';
import { blend } from './blend.js';

const MOST_STRETCHES = 20;
/** Shorter stretches would be mostly seams to the longest analysis window. */
const SHORTEST_SECONDS = 1;
const FADE_SECONDS = 0.03;
/** In an hour, one every three seconds. */
const MOST_PROBES = 1200;
/** All probes together are at most this many times as long as the excerpt. */
const PROBED_EXCERPTS = 10;
/** Samples over all channels that go to a worker at once. */
const BATCH_SAMPLES = 2 ** 20;

async function signaturesOf(
  mix: AudioReader,
  starts: number[],
  size: number,
  { signal, onProgress }: JobControl,
): Promise<Float32Array[]> {
  const signatures: Float32Array[] = [];
  const batch = Math.ceil(BATCH_SAMPLES / size / mix.channelCount);
  async function readBatch(first: number): Promise<Float32Array[][]> {
    const stretches: Float32Array[][] = [];
    for (const start of starts.slice(first, first + batch))
      stretches.push(await mix.read(start, start + size));
    return stretches;
  }
  for (let stretches = await readBatch(0); stretches.length > 0; ) {
    const job = runJob<Float32Array[]>('signatures', { stretches, sampleRate: mix.sampleRate }, { signal });
    const [found, next] = await Promise.all([job, readBatch(signatures.length + stretches.length)]);
    signatures.push(...found);
    stretches = next;
    onProgress?.(signatures.length / starts.length);
  }
  return signatures;
}

/** At most `length` samples, which is less than the recording has. */
export async function drawExcerpt(mix: AudioReader, length: number, control: JobControl): Promise<Audio> {
  const { sampleRate, channelCount } = mix;
  const count = Math.max(1, Math.min(MOST_STRETCHES, Math.floor(length / sampleRate / SHORTEST_SECONDS)));
  const size = Math.floor(length / count);
  const spacing = Math.max(size, Math.floor(mix.length / MOST_PROBES));
  const starts = Array.from({ length: Math.floor(mix.length / spacing) }, (_, i) => i * spacing);
  const probe = Math.floor(Math.min(size, (PROBED_EXCERPTS * length) / starts.length));
  const signatures = await signaturesOf(
    mix,
    starts.map((start) => start + Math.floor((size - probe) / 2)),
    probe,
    control,
  );
  const chosen = await runJob<number[]>('choose', { signatures, count }, { signal: control.signal });

  const channels = silence(channelCount, chosen.length * size);
  const fade = Math.ceil(FADE_SECONDS * sampleRate);
  let tails: Float32Array[] = [];
  for (const [i, index] of chosen.entries()) {
    const stretch = await mix.read(starts[index], Math.min(mix.length, starts[index] + size + fade));
    for (const [c, tail] of tails.entries()) blend(tail, stretch[c]);
    for (const [c, channel] of stretch.entries()) channels[c].set(channel.subarray(0, size), i * size);
    tails = stretch.map((channel) => channel.subarray(size));
  }
  return { channels, sampleRate };
}
