import { instantiateCore } from '../engine/core.js';
import type { LiveSettings } from './options.js';

/** What cpp/bindings/live.cpp exports. */
export interface CoreSeparator {
  delay(): number;
  push(input: Float32Array[], output: Float32Array[]): boolean;
}

type Constructor = new (channels: number, sources: number, rate: number, images: boolean) => CoreSeparator;

/** In an instance of its own, so that garbage collection frees all of it. */
export async function coreSeparator(
  module: WebAssembly.Module,
  { channelCount, sources, sampleRate, images }: LiveSettings,
): Promise<CoreSeparator> {
  const core = (await instantiateCore(module)) as unknown as { LiveSeparator: Constructor };
  return new core.LiveSeparator(channelCount, sources, sampleRate, images);
}
