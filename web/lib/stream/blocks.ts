// Applies a model to overlapping blocks, several at once. The blocks depend on the recording and the model alone, so
// the result is the same for any number of threads.
import type { AudioReader } from '../audio.js';
import { type JobControl, runJob, threadCount } from '../engine/jobs.js';
import { cancellation } from '../errors.js';
import { blend } from './blend.js';
import { type Model, type Planes, type Tracks, tracksOf } from './model.js';

/** A stretch of every track, and the index of its first sample. */
export type Block = Tracks & { start: number };

const BLOCK_SECONDS = 15;
/** Over all channels. */
const BLOCK_SAMPLES = 1.2e6;
/** Each block is read with more than a window to spare, and pays once for the model's matrices. */
const LEAST_WINDOWS = 12;
const BYTES_PER_SAMPLE = 160;

/** Block i gives [i, i + 1) · step, and `fade` more to blend with the next; it is read with `margin` on both sides. */
function layoutOf(
  { length, sampleRate, channelCount }: AudioReader,
  { windowSize = 0, hopSize = 1 }: Model['findings'],
) {
  const longest = Math.max(
    LEAST_WINDOWS * windowSize,
    Math.min(BLOCK_SECONDS * Math.max(sampleRate, 8000), BLOCK_SAMPLES / channelCount),
  );
  // A multiple of four blocks keeps two or four threads busy to the end.
  const wanted = length <= longest ? 1 : 4 * Math.ceil(length / longest / 4);
  // Whole hops put the frames of neighbouring blocks in the same places.
  const inHops = (samples: number) => Math.ceil(samples / hopSize) * hopSize;
  const step = inHops(Math.max(1, windowSize, length / wanted));
  return {
    step,
    count: Math.ceil(length / step),
    margin: inHops(windowSize / 2),
    fade: Math.ceil(windowSize / 2),
  };
}

export async function* applyInBlocks(
  mix: AudioReader,
  model: Model,
  output: 'sources' | 'images',
  { threads, signal, onProgress }: JobControl,
): AsyncGenerator<Block, void> {
  const { step, count, margin, fade } = layoutOf(mix, model.findings);
  const width = threadCount(threads, BYTES_PER_SAMPLE * mix.channelCount * step);
  const left = new AbortController();
  const stop = AbortSignal.any(signal ? [signal, left.signal] : [left.signal]);

  let reading: Promise<Float32Array[]> = Promise.resolve([]);
  async function apply(index: number): Promise<Planes> {
    const first = Math.max(0, index * step - margin);
    const last = Math.min(mix.length, (index + 1) * step + fade + margin);
    // One read after another, so that a decoder never has to seek.
    reading = reading.then(() => mix.read(first, last));
    return runJob<Planes>('apply', { model: model.bytes, channels: await reading, output }, { signal: stop });
  }
  const running: Promise<Planes>[] = [];
  function begin(index: number): void {
    if (index >= count) return;
    const job = apply(index);
    job.catch(() => {}); // it is thrown when its turn comes
    running.push(job);
  }

  try {
    for (let index = 0; index < width; index++) begin(index);
    let tails: Float32Array[] = [];
    for (let index = 0; index < count; index++) {
      const { sources, residual } = await (running.shift() as Promise<Planes>);
      if (signal?.aborted) throw cancellation(signal);
      begin(index + width);
      const planes = [...sources, ...residual].map((plane) => plane.subarray(Math.min(index * step, margin)));
      for (const [p, tail] of tails.entries()) blend(tail, planes[p]);
      tails = planes.map((plane) => plane.slice(step, step + fade));
      const own = planes.map((plane) => plane.subarray(0, step));
      onProgress?.((index + 1) / count);
      const tracks = tracksOf(
        { sources: own.slice(0, sources.length), residual: own.slice(sources.length) },
        model,
      );
      yield { ...tracks, start: index * step };
    }
  } finally {
    left.abort();
    await Promise.allSettled(running); // so that the caller can close the file
  }
}
