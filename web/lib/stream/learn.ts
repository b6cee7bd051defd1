import { type Audio, type AudioReader, overlapOf, readerOf, samplesOf } from '../audio.js';
import { checkSettings } from '../checks.js';
import { runJob, threadCount } from '../engine/jobs.js';
import { retireIdleWorkers } from '../engine/pool.js';
import type { Findings } from '../findings.js';
import { checkOptions, methods } from '../methods.js';
import { drawExcerpt } from './excerpt.js';
import type { LearnOptions, Model, Planes } from './model.js';
import { progressWithin } from './progress.js';

// Learning takes time in proportion to its seconds, and memory in proportion to its samples over all channels.
const EXCERPT_SECONDS = 60;
const EXCERPT_SAMPLES = 36 * 4 * 48000;
/** Per channel: more microphones come with more talkers, who need more sound to be told apart. */
const LEAST_EXCERPT = 18 * 48000;
/** For methods that work on samples, and so hold no spectrogram. */
const PLAIN_SAMPLES = 60 * 4 * 48000;
const CLIP_SECONDS = 11;
const CLIP_SAMPLES = CLIP_SECONDS * 16 * 48000;
const SPARING_FROM_EXCERPTS = 5;
const BYTES_PER_SAMPLE = 100;
/** The part of learning's progress that goes to choosing the excerpt. */
const CHOOSING_SHARE = 0.15;

export function excerptLength({ sampleRate, channelCount }: AudioReader): number {
  // At low rates, as of an ECG, seconds would bound it to very few samples.
  const bySeconds = EXCERPT_SECONDS * Math.max(sampleRate, 8000);
  return Math.floor(Math.min(bySeconds, Math.max(EXCERPT_SAMPLES / channelCount, LEAST_EXCERPT)));
}

/** Whether learning can give the tracks too. That makes them a little cleaner, and takes twice the memory. */
export function isShort(mix: AudioReader, method: LearnOptions['method']): boolean {
  const samples = mix.length * mix.channelCount;
  const onSamples = methods.some(({ id, windowSeconds }) => id === method && !windowSeconds);
  return (
    mix.length <= excerptLength(mix) / 2 ||
    (mix.length <= CLIP_SECONDS * mix.sampleRate && samples <= CLIP_SAMPLES) ||
    (onSamples && samples <= PLAIN_SAMPLES)
  );
}

/** Learns from all of `audio`, which gives its tracks too at little cost. */
export async function learnWhole(
  { channels, sampleRate }: Audio,
  { method = 'auto', threads, signal, onProgress, ...options }: LearnOptions,
  output: 'none' | 'sources' | 'images',
): Promise<Planes & { model: Model }> {
  type Reply = Planes & { findings: Omit<Findings, 'method'>; hasResidual: boolean; model: Uint8Array };
  const {
    model: bytes,
    findings,
    hasResidual,
    ...planes
  } = await runJob<Reply>(
    'learn',
    { channels, sampleRate, method: String(method), options, output },
    { threads, signal, onProgress, bytesPerThread: BYTES_PER_SAMPLE * channels.length * channels[0].length },
  );
  const model = {
    sampleRate,
    channelCount: channels.length,
    findings: { method, ...findings },
    hasResidual,
    bytes,
  };
  return { ...planes, model };
}

/** Fits a model to a recording of any length, on a bounded amount of audio drawn from all of it. */
export async function learn(input: Audio | AudioReader, settings: LearnOptions = {}): Promise<Model> {
  checkSettings(settings);
  const mix = overlapOf(readerOf(input));
  if (mix.length <= excerptLength(mix) || isShort(mix, settings.method))
    return (await learnWhole(await samplesOf(mix), settings, 'none')).model;
  const { threads, signal, onProgress, ...options } = settings;
  // A bad option is refused before the file is searched.
  threadCount(threads, 0);
  await checkOptions(mix, options);
  const excerpt = await drawExcerpt(mix, excerptLength(mix), progressWithin(settings, 0, CHOOSING_SHARE));
  // Every thread holds a copy of the excerpt's spectra, and a worker's memory never shrinks. Where learning is a small
  // part of the job, it runs on one thread, and its worker is let go.
  const sparing = mix.length > SPARING_FROM_EXCERPTS * excerptLength(mix);
  const learning = {
    ...progressWithin(settings, CHOOSING_SHARE, 1),
    threads: threads ?? (sparing ? 1 : undefined),
  };
  const { model } = await learnWhole(excerpt, learning, 'none');
  if (sparing) retireIdleWorkers();
  return model;
}
