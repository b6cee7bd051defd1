import { type Audio, checkAudio } from './audio.js';
import { type JobControl, runJob } from './engine/jobs.js';
import type { Findings } from './findings.js';
import type { MethodOptions } from './methods.js';

export type SeparateOptions = MethodOptions &
  JobControl & {
    /** Give each source as every microphone heard it. */
    images?: boolean;
  };

export interface Tracks {
  /** One channel each, from the microphone that hears the source best; with `images`, every channel. */
  sources: Audio[];
  /** The mixture less all sources, where the method leaves something out. */
  residual?: Audio;
}

export type Separation = Tracks & Findings;

interface LearnReply {
  sources: Float32Array[];
  residual: Float32Array[];
  findings: Omit<Findings, 'method'>;
  hasResidual: boolean;
  model: Uint8Array;
}

/** Splits a recording from two or more microphones into one track per source. */
export async function separate(mix: Audio, settings: SeparateOptions = {}): Promise<Separation> {
  checkAudio(mix);
  const { method = 'auto', images, threads, signal, onProgress, ...options } = settings;
  const { channels, sampleRate } = mix;
  const reply = await runJob<LearnReply>(
    'learn',
    { channels, sampleRate, method: String(method), options, output: images ? 'images' : 'sources' },
    { threads, signal, onProgress, bytesPerThread: 80 * channels.length * channels[0].length },
  );
  const width = images ? channels.length : 1;
  return {
    method,
    ...reply.findings,
    sources: reply.findings.microphones.map((_, n) => ({
      channels: reply.sources.slice(n * width, (n + 1) * width),
      sampleRate,
    })),
    ...(reply.hasResidual && { residual: { channels: reply.residual, sampleRate } }),
  };
}
