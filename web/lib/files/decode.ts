// One file as a reader, through Mediabunny. Loaded on first use.
import {
  ADTS,
  AudioSampleSink,
  CustomSource,
  EncodedPacketSink,
  FLAC,
  Input,
  type InputAudioTrack,
  MATROSKA,
  MP3,
  MP4,
  OGG,
  QTFF,
  WAVE,
  WEBM,
} from 'mediabunny';
import type { Bytes } from './bytes.js';
import { cursorOver, type DecodeFrom } from './cursor.js';
import type { AudioFile } from './open.js';
import { canUnpack, unpack } from './pcm.js';
import { mendWav } from './wav-header.js';

/** Where a track's samples come from. */
export interface Decoder {
  sampleRate: number;
  channelCount: number;
  decodeFrom: DecodeFrom;
}

/** For codecs whose packets stand alone and are timed to the sample. */
async function packetDecoder(
  track: InputAudioTrack,
  decode: (packet: Uint8Array, channelCount: number) => Float32Array[],
): Promise<Decoder> {
  const [sampleRate, channelCount] = await Promise.all([track.getSampleRate(), track.getNumberOfChannels()]);
  const sink = new EncodedPacketSink(track);
  async function* decodeFrom(start: number) {
    let packet = await sink.getPacket((start + 0.5) / sampleRate);
    for (; packet; packet = await sink.getNextPacket(packet)) {
      yield { start: Math.round(packet.timestamp * sampleRate), channels: decode(packet.data, channelCount) };
    }
  }
  return { sampleRate, channelCount, decodeFrom };
}

/** A-law and µ-law, and whatever the browser's WebCodecs can decode. */
async function generalDecoder(track: InputAudioTrack, codec: string): Promise<Decoder> {
  if (!(await track.canDecode())) {
    const where =
      typeof AudioDecoder === 'undefined' ? 'only a browser with WebCodecs can' : 'this browser cannot';
    throw new Error(
      `it holds ${codec.toUpperCase()} audio, which ${where} decode; convert it to WAV or FLAC`,
    );
  }
  const sink = new AudioSampleSink(track);
  // Containers can be wrong about both, as with HE-AAC.
  let [sampleRate, channelCount] = [0, 0];
  for await (const sample of sink.samples()) {
    [sampleRate, channelCount] = [sample.sampleRate, sample.numberOfChannels];
    sample.close();
    break;
  }
  async function* decodeFrom(start: number) {
    let next = -Infinity;
    for await (const sample of sink.samples(start / sampleRate)) {
      if (sample.sampleRate !== sampleRate || sample.numberOfChannels !== channelCount) {
        sample.close();
        throw new Error('its sample rate or number of channels changes part of the way through');
      }
      const channels = Array.from({ length: channelCount }, (_, planeIndex) => {
        const channel = new Float32Array(sample.numberOfFrames);
        sample.copyTo(channel, { planeIndex, format: 'f32-planar' });
        return channel;
      });
      // Timestamps are rounded, so only a large step is a real gap.
      const stamped = Math.round(sample.timestamp * sampleRate);
      const position = Math.abs(stamped - next) < 0.05 * sampleRate ? next : stamped;
      next = position + sample.numberOfFrames;
      sample.close();
      yield { start: position, channels };
    }
  }
  return { sampleRate, channelCount, decodeFrom };
}

export async function decodeFile(file: Bytes): Promise<AudioFile> {
  if (file.size === 0) throw new Error('it is empty');
  const wav = await mendWav(file);
  const source = new CustomSource({
    getSize: () => file.size,
    read: (wav?.bytes ?? file).read,
    prefetchProfile: 'fileSystem',
    maxCacheSize: 2 ** 21,
    handleUnhandledError: () => {}, // a failed read-ahead is repeated when its bytes are needed
  });
  const input = new Input({ source, formats: [WAVE, FLAC, MP4, QTFF, MATROSKA, WEBM, OGG, MP3, ADTS] });
  if (!(await input.canRead())) throw new Error('it is not audio in a known format, such as WAV or FLAC');
  const track = await input.getPrimaryAudioTrack();
  const codec = await track?.getCodec();
  if (!track || !codec) throw new Error(track ? 'its audio is in an unknown encoding' : 'it has no sound');

  const { sampleRate, channelCount, decodeFrom } =
    wav && canUnpack(codec)
      ? await packetDecoder(track, (packet, channels) => unpack(packet, codec, channels, wav.bigEndian))
      : await generalDecoder(track, codec);
  const length = Math.round((await track.computeDuration()) * sampleRate);
  if (length <= 0) throw new Error('it holds no samples');
  const cursor = cursorOver(decodeFrom, channelCount, sampleRate);
  return {
    sampleRate,
    channelCount,
    length,
    warnings: wav?.cutOff
      ? [`is cut off; its first ${Number((length / sampleRate).toPrecision(4))} s were read`]
      : [],
    read: cursor.read,
    close() {
      cursor.close();
      input.dispose();
      file.close();
    },
  };
}
