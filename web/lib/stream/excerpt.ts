import { type Audio, type AudioReader, silence } from '../audio.js';
import type { JobControl } from '../engine/jobs.js';

export async function drawExcerpt(mix: AudioReader, length: number, _control: JobControl): Promise<Audio> {
  const size = Math.floor(length / 15);
  const channels = silence(mix.channelCount, 15 * size);
  for (let i = 0; i < 15; i++) {
    const start = Math.floor((i * mix.length) / 15);
    for (const [c, piece] of (await mix.read(start, start + size)).entries())
      channels[c].set(piece, i * size);
  }
  return { channels, sampleRate: mix.sampleRate };
}
