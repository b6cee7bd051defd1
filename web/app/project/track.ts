import { type Signal, signal } from '@preact/signals';
import type { Sound } from '../storage/sound.js';

/** One lane of the timeline. */
export class Track {
  readonly name: Signal<string>;
  readonly muted = signal(false);
  readonly solo = signal(false);
  readonly decibels = signal(0);

  constructor(
    /** Never renamed: "mixture", "source 2" or "residual". */
    readonly role: string,
    readonly firstName: string,
    readonly colour: string,
    readonly sound: Sound,
    /** The channel that is drawn and played. */
    readonly channel = signal(0),
  ) {
    this.name = signal(firstName);
  }
}
