import { type CoreSeparator, instantiateCore } from '../engine/core.js';
import type { LiveSettings } from './options.js';

/** In an instance of its own, so that garbage collection frees all of it. */
export async function coreSeparator(
  module: WebAssembly.Module,
  { channelCount, sources, sampleRate, images }: LiveSettings,
): Promise<CoreSeparator> {
  const core = await instantiateCore(module);
  return new core.LiveSeparator(channelCount, sources, sampleRate, images);
}
