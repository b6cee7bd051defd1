import { type AudioReader, type MethodOptions, openAudio, UnbraidError } from 'unbraid';
import { stem } from '../ui/format.js';

/** A true source: one channel, or as every microphone heard it. */
export interface Reference {
  name: string;
  reader: AudioReader;
}

/** What the studio can open: files, a take or a simulation. */
export interface Recording {
  name: string;
  reader: AudioReader;
  /** By channel, where each came from a file of its own. */
  microphoneNames?: string[];
  warnings?: string[];
  references?: Reference[];
  /** For the first run. */
  options?: MethodOptions;
  close?(): void;
}

export const inNaturalOrder = (files: File[]) =>
  files.toSorted((one, other) => one.name.localeCompare(other.name, 'en', { numeric: true }));

/** Several files are the microphones of one recording. */
export async function recordingOf(files: File[], signal: AbortSignal): Promise<Recording> {
  const ordered = inNaturalOrder(files);
  const reader = await openAudio(ordered, { signal });
  if (reader.channelCount === 1) {
    reader.close();
    throw new UnbraidError(
      'mono',
      `${ordered[0].name} is mono, and separation needs two or more microphones. If each has a file of its own, choose them all at once.`,
    );
  }
  const names = ordered.map(({ name }) => stem(name));
  return {
    name: names.length > 3 ? `${names[0]} + ${names.length - 1} more` : names.join(' + '),
    reader,
    microphoneNames: files.length > 1 && files.length === reader.channelCount ? names : undefined,
    warnings: reader.warnings,
    close: () => reader.close(),
  };
}
