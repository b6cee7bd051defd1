import { signal } from '@preact/signals';
import { downloadZip } from 'client-zip';
import { type BitDepth, createWavWriter, writeWav } from 'unbraid';
import { writeScratch } from '../storage/scratch.js';
import { blocksOf, load, type Sound } from '../storage/sound.js';
import { type Control, Task } from '../ui/task.js';

export interface Named {
  name: string;
  sound: Sound;
}

interface Made {
  file: Blob;
  remove?(): void;
}

/** Larger files are made on disk. */
const MEMORY_BYTES = 32e6;
/** A browser does not tell when it has finished copying a download. */
const KEEP_MS = 5 * 60_000;

export const bitDepth = signal<BitDepth>(32);
/** Those being prepared, and those that failed. */
export const downloads = signal<Task[]>([]);

const bytesOf = ({ length, channelCount }: Sound) => 4 * length * channelCount;
const peakOf = (sounds: Sound[]) =>
  Math.max(...sounds.flatMap(({ envelopes }) => envelopes.map((envelope) => envelope.peak())));

/** One path component that every system accepts. */
const safe = (name: string) =>
  name
    .replace(/[\p{Cc}\p{Cf}<>:"/\\|?*]/gu, '_')
    .replace(/^[.\s]+/, '')
    .slice(0, 80) || 'track';

export function saveFile(name: string, extension: string, { file, remove }: Made): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: `${safe(name)}.${extension}` }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
    remove?.();
  }, KEEP_MS);
}

async function encode(
  { name, sound }: Named,
  format: { bitDepth: BitDepth; peak: number },
  { signal, step }: Control,
): Promise<Made> {
  const onProgress = step(`Preparing ${name}`);
  const { sampleRate, channelCount, length } = sound;
  const whole = { start: 0, end: length };
  if (bytesOf(sound) <= MEMORY_BYTES) {
    return { file: new Blob([await writeWav(await load(sound, whole), format)], { type: 'audio/wav' }) };
  }
  const { file, remove } = await writeScratch(async (stream) => {
    const writer = await createWavWriter(stream, { sampleRate, channelCount, length, ...format });
    try {
      for (const { start, end } of blocksOf(sound, whole)) {
        signal.throwIfAborted();
        await writer.write(await sound.read(start, end));
        onProgress(end / length);
      }
      await writer.close();
    } catch (error) {
      await Promise.allSettled([writer.abort()]);
      throw error;
    }
  });
  // Without a type, a browser may add an extension of its own.
  return { file: file.slice(0, file.size, 'audio/wav'), remove };
}

/** Resolves with whether the download started. */
async function prepare(
  name: string,
  extension: string,
  make: (control: Control) => Promise<Made>,
): Promise<boolean> {
  const task = new Task();
  let started = false;
  downloads.value = [...downloads.value.filter(({ progress }) => progress.value), task];
  await task.run(async (control) => {
    const made = await make(control);
    started = !control.signal.aborted;
    if (started) saveFile(name, extension, made);
    else made.remove?.();
  });
  return started;
}

/** As integers, a track is turned down with its `companions` as far as keeps them all from clipping. */
export function saveWav(track: Named, companions: Sound[] = []): Promise<boolean> {
  const format = { bitDepth: bitDepth.value, peak: peakOf([track.sound, ...companions]) };
  return prepare(track.name, 'wav', (control) => encode(track, format, control));
}

export function saveZip(name: string, tracks: Named[]): Promise<boolean> {
  const sounds = tracks.map(({ sound }) => sound);
  const format = { bitDepth: bitDepth.value, peak: peakOf(sounds) };
  async function* entries(control: Control) {
    for (const [i, track] of tracks.entries()) {
      const { file, remove } = await encode(track, format, control);
      try {
        // The number keeps the order, and keeps tracks of one name apart.
        yield { name: `${i + 1} ${safe(track.name)}.wav`, input: file };
      } finally {
        remove?.();
      }
    }
  }
  return prepare(name, 'zip', async (control) => {
    const zip = downloadZip(entries(control));
    if (sounds.reduce((total, sound) => total + bytesOf(sound), 0) <= MEMORY_BYTES)
      return { file: await zip.blob() };
    const { file, remove } = await writeScratch(async (stream) => zip.body?.pipeTo(stream, control));
    return { file: file.slice(0, file.size, 'application/zip'), remove };
  });
}
