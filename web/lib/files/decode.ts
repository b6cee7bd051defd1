// One file as a reader; Mediabunny takes the containers apart. Loaded on first use.
import { ADTS, CustomSource, FLAC, Input, MATROSKA, MP3, MP4, OGG, QTFF, WAVE, WEBM } from 'mediabunny';
import type { Bytes } from './bytes.js';
import { cursorOver } from './cursor.js';
import { type Decoder, flacDecoder, generalDecoder, pcmDecoder } from './decoders.js';
import type { AudioFile } from './open.js';
import { canUnpack } from './pcm.js';
import { withReadAhead } from './read-ahead.js';
import { mendWav } from './wav-header.js';

const MOST_CHANNELS = 256;
const HIGHEST_RATE = 768000;

/** Errors and warnings are clauses, for the caller to put the file's name to. */
export async function decodeFile(file: Bytes): Promise<AudioFile> {
  if (file.size === 0) throw new Error('it is empty');
  const wav = await mendWav(file);
  const source = new CustomSource({
    getSize: () => file.size,
    read: withReadAhead(wav?.bytes ?? file).read,
    prefetchProfile: 'fileSystem',
    maxCacheSize: 2 ** 21,
    handleUnhandledError: () => {}, // a failed read-ahead is repeated when its bytes are needed
  });
  const input = new Input({ source, formats: [WAVE, FLAC, MP4, QTFF, MATROSKA, WEBM, OGG, MP3, ADTS] });
  if (!(await input.canRead()))
    throw new Error(
      'it is not audio in a known format; if it is AIFF or the like, convert it to WAV or FLAC',
    );
  const track = await input.getPrimaryAudioTrack();
  const codec = await track?.getCodec();
  if (!track || !codec) throw new Error(track ? 'its audio is in an unknown encoding' : 'it has no sound');

  let decoder: Decoder;
  if (wav && canUnpack(codec)) decoder = await pcmDecoder(track, codec, wav.bigEndian);
  else if ((await input.getFormat()) === FLAC) decoder = await flacDecoder(track);
  else decoder = await generalDecoder(track, codec);
  const { sampleRate, channelCount, seconds, decodeFrom } = decoder;
  if (channelCount > MOST_CHANNELS)
    throw new Error(`it has ${channelCount} channels, and the limit is ${MOST_CHANNELS}`);
  if (sampleRate > HIGHEST_RATE)
    throw new Error(`its sample rate is ${sampleRate} Hz, and the limit is ${HIGHEST_RATE}`);
  const length = Math.round(seconds * sampleRate);
  if (length <= 0) throw new Error('it holds no samples');
  const duration = `${Number(seconds.toPrecision(4))} s`;
  const warnings =
    wav?.extent === 'less' || decoder.cutOff ? [`is cut off; its first ${duration} were read`] : [];
  if (wav?.extent === 'more')
    warnings.push(`goes on past the length in its header; all ${duration} were read`);
  const cursor = cursorOver(decodeFrom, channelCount, sampleRate);
  return {
    sampleRate,
    channelCount,
    length,
    warnings,
    read: cursor.read,
    close() {
      cursor.close();
      input.dispose();
      file.close();
    },
  };
}
