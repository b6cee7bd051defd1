// Recordings of any length, made from the page's voices: people round a table, with a close microphone each.
import { readdirSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { type Audio, createWavWriter, type Mixed, mix, type Point, readAudio, writeWav } from 'unbraid';
import { folder } from './scratch.js';

export interface Shape {
  seconds: number;
  sampleRate: number;
  microphones: number;
}

export const talkersFor = (microphones: number) => Math.min(microphones, 4);

async function readVoice(path: string, sampleRate: number): Promise<Float32Array> {
  // Of files read together, all are brought to the highest rate.
  const blank = await writeWav({ channels: [new Float32Array(1)], sampleRate });
  const [voice] = (await readAudio([path, blank], { sync: false })).channels;
  const level = Math.sqrt(voice.reduce((total, sample) => total + sample * sample, 0) / voice.length);
  return voice.map((sample) => (0.01 * sample) / level);
}

/** The first `speaking` talkers take overlapping turns; in a short clip they all speak at once. */
export async function conversation(
  { seconds, sampleRate, microphones }: Shape,
  speaking = talkersFor(microphones),
): Promise<Mixed> {
  const names = readdirSync('public/voices').filter((name) => name.endsWith('.flac'));
  const voices = await Promise.all(
    names.slice(0, talkersFor(microphones)).map((name) => readVoice(join('public/voices', name), sampleRate)),
  );
  const [total, fade] = [seconds * sampleRate, sampleRate / 20];
  const channels = voices.map(() => new Float32Array(total));
  for (let turn = 0, start = 0; start < total; turn++) {
    const [voice, length] = [voices[turn % speaking], (3 + ((3 * turn) % 5)) * sampleRate];
    for (let t = 0; t < length && start + t < total; t++) {
      channels[turn % speaking][start + t] =
        Math.min(1, t / fade, (length - t) / fade) * voice[(sampleRate + start + t) % voice.length];
    }
    if (seconds > 20 || turn + 1 >= speaking) start += length - sampleRate / 2;
  }
  const ring = (count: number, radius: number) =>
    Array.from(
      { length: count },
      (_, n): Point => [2.4 + radius * Math.cos(1.5 * n), 2.1 + radius * Math.sin(1.5 * n), 1.2],
    );
  const room = { size: [5, 4, 2.7] as const, rt60: 0.3 };
  return mix(
    { channels, sampleRate },
    { microphones: ring(microphones, 0.45), sources: ring(voices.length, 0.7), room, snr: 45 },
  );
}

/** Joins the parts in a 24-bit file; gives its path. */
export async function writeRecording(name: string, parts: Audio[]): Promise<string> {
  const file = await open(join(folder, name), 'w');
  const sink = new WritableStream({
    write: async ({ data, position }) => void (await file.write(data, 0, data.length, position)),
    close: () => file.close(),
  });
  const writer = await createWavWriter(sink, {
    sampleRate: parts[0].sampleRate,
    channelCount: parts[0].channels.length,
    length: parts.reduce((total, { channels }) => total + channels[0].length, 0),
    bitDepth: 24,
  });
  for (const { channels } of parts) await writer.write(channels);
  await writer.close();
  return join(folder, name);
}

/** Past a minute, it repeats. */
export async function podcastFile(shape: Shape): Promise<string> {
  const { mixture } = await conversation({ ...shape, seconds: Math.min(shape.seconds, 60) });
  return writeRecording(
    `${Object.values(shape).join('-')}.wav`,
    Array(Math.ceil(shape.seconds / 60)).fill(mixture),
  );
}
