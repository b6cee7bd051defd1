import type { Audio, AudioReader } from '../audio.js';
import { UnbraidError } from '../errors.js';
import { type AudioInput, nameOf, openBytes } from './bytes.js';

export interface AudioFile extends AudioReader {
  warnings: string[];
  close(): void;
}

export interface ReadOptions {
  channels?: number[];
  sync?: boolean;
  signal?: AbortSignal;
}

export async function openAudio(
  input: AudioInput | AudioInput[],
  _options: ReadOptions = {},
): Promise<AudioFile> {
  const [one] = [input].flat();
  const { decodeFile } = await import('./decode.js');
  return openBytes(one)
    .then((bytes) =>
      decodeFile(bytes).catch((error) => {
        bytes.close();
        throw error;
      }),
    )
    .catch((cause) => {
      throw new UnbraidError(
        'unreadable-file',
        `${nameOf(one) ?? 'The file'} cannot be read: ${cause.message}.`,
        { cause },
      );
    });
}

export async function readAudio(
  input: AudioInput | AudioInput[],
  options: ReadOptions = {},
): Promise<Audio & { warnings: string[] }> {
  const file = await openAudio(input, options);
  try {
    return {
      channels: await file.read(0, file.length),
      sampleRate: file.sampleRate,
      warnings: file.warnings,
    };
  } finally {
    file.close();
  }
}
