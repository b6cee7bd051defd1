// FLAC frames through libFLAC, so that Node and every browser give the same samples. Loaded on first use.
// The package's entry point would bring in a stream parser under the LGPL; its frame decoder alone does not.
// @ts-expect-error This file has no types; `FrameDecoder` below describes it.
import { _FLACDecoder } from '../../../node_modules/@wasm-audio-decoders/flac/src/FLACDecoder.js';

interface FrameDecoder {
  ready: Promise<void>;
  decodeFrames(frames: Uint8Array[]): {
    channelData: Float32Array[];
    bitDepth: number;
    samplesDecoded: number;
    errors: unknown[];
  };
}

/** Resolves with a function that decodes a frame; that gives nothing for a damaged one, and is then of no more use. */
export async function createFrameDecoder(): Promise<(frame: Uint8Array) => Float32Array[] | undefined> {
  const decoder: FrameDecoder = new _FLACDecoder();
  await decoder.ready;
  return (frame) => {
    // It prints the errors that it also returns.
    const { error } = console;
    console.error = () => {};
    try {
      const { channelData, bitDepth, samplesDecoded, errors } = decoder.decodeFrames([frame]);
      if (errors.length > 0 || samplesDecoded === 0) return undefined;
      // It divides by the largest integer, where WAV readers divide by the power of two above that.
      const scale = 2 ** (bitDepth - 1);
      for (const channel of channelData) {
        for (let t = 0; t < channel.length; t++)
          channel[t] = Math.floor(channel[t] * (scale - 1) + 0.5) / scale;
      }
      return channelData;
    } finally {
      console.error = error;
    }
  };
}
