// The one project that is open.
import { signal } from '@preact/signals';
import { go } from '../shell/route.js';
import { indices } from '../ui/format.js';
import { Task } from '../ui/task.js';
import { Project } from './project.js';
import { type Recording, recordingOf } from './recording.js';

export const project = signal<Project>();
export const opening = new Task();

/** Shows a recording in the studio and starts to separate it, unless the user would rather keep their names. */
export function open(recording: Recording, channels = indices(recording.reader.channelCount)): void {
  const old = project.value;
  if (
    old?.runs.value.some(({ named }) => named) &&
    !confirm(`Close the tracks that you named in ${old.recording.name}?`)
  ) {
    if (old.recording !== recording) recording.close?.();
    return;
  }
  old?.close();
  if (old?.recording !== recording) old?.recording.close?.();
  project.value = new Project(recording, channels);
  project.value.separate(recording.options);
  go('studio');
}

export function closeProject(): void {
  project.value?.close();
  project.value?.recording.close?.();
  project.value = undefined;
}

/** The project that is open stays so until the new recording is ready. */
export function openWhenReady(label: string, prepare: (signal: AbortSignal) => Promise<Recording>): void {
  opening.run(async ({ signal, step }) => {
    step(label);
    const recording = await prepare(signal);
    if (signal.aborted) recording.close?.();
    else open(recording);
  });
}

export function openFiles(files: File[]): void {
  openWhenReady('Opening', (signal) => recordingOf(files, signal));
}
