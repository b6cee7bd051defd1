import { type Audio, checkAudio } from '../audio.js';
import { checkNoneLeft } from '../checks.js';
import { UnbraidError } from '../errors.js';
import type { WavSink } from './encode.js';
import { type BitDepth, pack } from './pcm.js';

export interface WavOptions {
  /** 16 or 24 for integers; by default 32, which is float. */
  bitDepth?: BitDepth;
  /**
   * For integers: the largest magnitude to expect. Above 1, the audio is turned down by that much and so never
   * clips. Give several files one peak to keep their balance.
   */
  peak?: number;
}

export interface WavWriter {
  /** Appends samples. Await each call before the next. */
  write(channels: Float32Array[]): Promise<void>;
  /** Completes the header and closes the sink. */
  close(): Promise<void>;
  /** Aborts the sink. */
  abort(): Promise<void>;
}

/** Samples that are packed at once, over all channels: they stay in cache. */
const PACKET_SAMPLES = 2 ** 17;

/** The largest magnitude of any sample; NaN if there is a NaN. */
export function peakOf(channels: Float32Array[]): number {
  // Without their signs, floats are in the order of their bits, and NaN comes last.
  let highest = 0;
  for (const { buffer, byteOffset, length } of channels) {
    const bits = new Int32Array(buffer, byteOffset, length);
    for (let t = 0; t < length; t++) if ((bits[t] & 0x7fffffff) > highest) highest = bits[t] & 0x7fffffff;
  }
  return new Float32Array(Int32Array.of(highest).buffer)[0];
}

/** Writes a WAV file piece by piece; as RF64 if `length` samples take more than 4 GB. */
export async function createWavWriter(
  sink: WavSink,
  shape: { sampleRate: number; channelCount: number; length: number } & WavOptions,
): Promise<WavWriter> {
  const { sampleRate, channelCount, length, bitDepth = 32, peak = 1 } = shape;
  const refuse = (message: string) => new UnbraidError('invalid-audio', message);
  if (![16, 24, 32].includes(bitDepth)) {
    throw new UnbraidError('invalid-option', `The bit depth must be 16, 24 or 32, not ${bitDepth}.`);
  }
  if (!Number.isInteger(sampleRate) || sampleRate < 1)
    throw refuse(`A WAV file cannot have a sample rate of ${sampleRate} Hz.`);
  if (!Number.isFinite(peak)) throw refuse('Samples that are NaN or infinite cannot be written as integers.');
  const { startWav } = await import('./encode.js');
  // The muxer would lock the sink, and could then only close it as if all were well.
  const target = sink.getWriter();
  const relay: WavSink = new WritableStream({
    write: (chunk) => target.write(chunk),
    close: () => target.close(),
  });
  const wav = await startWav(relay, sampleRate, channelCount, length, bitDepth);
  const fullScale = Math.max(1, peak);
  const step = Math.ceil(PACKET_SAMPLES / channelCount);
  let written = 0;
  return {
    async write(channels) {
      checkAudio({ channels, sampleRate });
      if (channels.length !== channelCount)
        throw refuse(`The file has ${channelCount} channels, not ${channels.length}.`);
      if (bitDepth < 32 && !(peakOf(channels) <= fullScale)) {
        throw refuse(`A sample of ${peakOf(channels)} would clip; state the peak, or write 32-bit float.`);
      }
      const count = channels[0].length;
      for (let start = 0; start < count; start += step) {
        const piece = channels.map((channel) => channel.subarray(start, start + step));
        await wav.add(pack(piece, bitDepth, fullScale), written + start);
      }
      written += count;
    },
    close: wav.finish,
    abort: () => target.abort(),
  };
}

/** The bytes of a WAV file. */
export async function writeWav(
  audio: Audio,
  { bitDepth = 32, peak = 1, ...rest }: WavOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  checkNoneLeft(rest, 'Writing a WAV file');
  checkAudio(audio);
  const { channels, sampleRate } = audio;
  const [channelCount, length] = [channels.length, channels[0].length];
  let bytes = new Uint8Array();
  let size = 0;
  const sink: WavSink = new WritableStream({
    write({ position, data }) {
      // The header comes first, and then the size is known.
      if (size === 0)
        bytes = new Uint8Array(data.length + 2 * Math.ceil((length * channelCount * bitDepth) / 16));
      bytes.set(data, position);
      size = Math.max(size, position + data.length);
    },
  });
  if (bitDepth < 32) peak = Math.max(peak, peakOf(channels));
  const writer = await createWavWriter(sink, { sampleRate, channelCount, length, bitDepth, peak });
  await writer.write(channels);
  await writer.close();
  return size === bytes.length ? bytes : bytes.slice(0, size);
}
