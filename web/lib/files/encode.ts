// The WAV container, through Mediabunny. Loaded on first use.
import { EncodedAudioPacketSource, EncodedPacket, Output, StreamTarget, WavOutputFormat } from 'mediabunny';
import type { BitDepth } from './pcm.js';

/** Takes bytes at a position, as a `FileSystemWritableFileStream` does. */
export type WavSink = WritableStream<{ type: 'write'; position: number; data: Uint8Array<ArrayBuffer> }>;

const CODECS = { 16: 'pcm-s16', 24: 'pcm-s24', 32: 'pcm-f32' } as const;
const PLAIN_BYTES = 2 ** 32 - 1024;

export async function startWav(
  sink: WavSink,
  sampleRate: number,
  numberOfChannels: number,
  length: number,
  bitDepth: BitDepth,
) {
  const frameBytes = (numberOfChannels * bitDepth) / 8;
  const format = new WavOutputFormat({ large: length * frameBytes > PLAIN_BYTES });
  const output = new Output({ format, target: new StreamTarget(sink) });
  const codec = CODECS[bitDepth];
  const source = new EncodedAudioPacketSource(codec);
  output.addAudioTrack(source, { decoderConfig: { codec, sampleRate, numberOfChannels } });
  await output.start();
  return {
    add: (bytes: Uint8Array, start: number) =>
      source.add(
        new EncodedPacket(bytes, 'key', start / sampleRate, bytes.length / frameBytes / sampleRate),
        {
          decoderConfig: { codec, sampleRate, numberOfChannels },
        },
      ),
    finish: () => output.finalize(),
  };
}
