import { batch, computed, signal } from '@preact/signals';
import type { MethodOptions } from 'unbraid';
import { checkReferences, score } from '../compare/scores.js';
import { soundOf } from '../storage/sound.js';
import { forgetPictures } from '../timeline/pictures.js';
import { Player } from '../timeline/player.js';
import { View } from '../timeline/view.js';
import { NEUTRAL } from '../ui/colours.js';
import { type Control, messageOf, Task } from '../ui/task.js';
import type { Recording, Reference } from './recording.js';
import { makeRun, type Run } from './run.js';
import { Track } from './track.js';

/** An open recording, with the runs that were made on it. */
export class Project {
  readonly mixture: Track;
  readonly microphoneNames: string[];
  readonly runs = signal<Run[]>([]);
  /** The run on the timeline. */
  readonly run = signal<Run>();
  readonly references;
  /** Why methods of the last comparison gave no result. */
  readonly refusals = signal<string[]>([]);
  readonly separating = new Task();
  readonly comparing = new Task();
  readonly scoring = new Task();
  readonly view: View;
  readonly player: Player;

  constructor(
    readonly recording: Recording,
    /** Those in use, counted from 0. */
    readonly channels: number[],
  ) {
    this.mixture = new Track('mixture', 'Mixture', NEUTRAL, soundOf(recording.reader, channels));
    this.microphoneNames = channels.map((channel) => microphoneName(recording, channel));
    this.references = signal(recording.references ?? []);
    this.view = new View(recording.reader.length);
    this.player = new Player(
      this.mixture,
      computed(() => this.run.value?.tracks ?? []),
    );
  }

  /** Puts a new run on the timeline, in place of the one that is there; one whose tracks were named is kept to compare. */
  separate(options: MethodOptions = {}): Promise<void> {
    const replaced = this.run.value;
    return this.separating.run(async (control) =>
      this.add(await this.make(options, 'Separating', control), replaced),
    );
  }

  /** Adds runs beside those that exist. One method's failure does not stop the others. */
  compare(list: MethodOptions[]): Promise<void> {
    this.refusals.value = [];
    return this.comparing.run(async (control) => {
      for (const [i, options] of list.entries()) {
        try {
          this.add(
            await this.make(options, `Running ${options.method} (${i + 1} of ${list.length})`, control),
          );
        } catch (error) {
          control.signal.throwIfAborted();
          this.refusals.value = [...this.refusals.value, `${options.method}: ${messageOf(error)}`];
        }
      }
    });
  }

  /** References that do not fit the recording are refused, and those before them stay. */
  setReferences(references: Reference[]): void {
    checkReferences(references, this.recording.reader);
    this.references.value = references;
    for (const run of this.runs.value) run.scores.value = undefined;
    this.scoreRuns();
  }

  remove(run: Run): void {
    batch(() => {
      this.runs.value = this.runs.value.filter((other) => other !== run);
      if (this.run.value === run) this.run.value = this.runs.value.at(-1);
    });
    run.erase();
    this.scoreRuns();
  }

  close(): void {
    for (const task of [this.separating, this.comparing, this.scoring]) task.cancel();
    this.player.close();
    forgetPictures(this.mixture);
    for (const run of this.runs.value) run.erase();
  }

  private make(options: MethodOptions, label: string, { signal, step }: Control): Promise<Run> {
    return makeRun(this.mixture, this.microphoneNames, options, { signal, onProgress: step(label) });
  }

  /** A run that repeats one whose tracks were named gives way to it. */
  private add(made: Run, replaced?: Run): void {
    const run = this.runs.value.find((other) => other.named && other.repeats(made)) ?? made;
    if (run !== made) made.erase();
    const stale = this.runs.value.filter(
      (other) => (other === replaced || other.repeats(run)) && !other.named,
    );
    const shown = this.run.value;
    batch(() => {
      this.runs.value = [...this.runs.value.filter((other) => other !== run && !stale.includes(other)), run];
      if (!shown || replaced || stale.includes(shown)) this.run.value = run;
      if (!shown) this.player.listening.value = 'sources';
    });
    for (const old of stale) old.erase();
    this.scoreRuns();
  }

  private scoreRuns(): void {
    const references = this.references.value;
    this.scoring.run(async ({ signal, step }) => {
      for (const run of references.length > 0 ? this.runs.value : []) {
        if (run.scores.value) continue;
        step('Scoring');
        run.scores.value = await score(this, run, signal);
      }
    });
  }
}

export function microphoneName({ microphoneNames }: Recording, channel: number): string {
  return microphoneNames?.[channel] ?? `Microphone ${channel + 1}`;
}
