// What has been recorded. A take stays until the user discards it.
import { computed, signal } from '@preact/signals';
import { closeProject, project } from '../project/workspace.js';
import { saveWav, saveZip } from '../saving/download.js';
import { channelOf } from '../storage/sound.js';
import { Tape } from '../storage/tape.js';
import { indices } from '../ui/format.js';
import { messageOf } from '../ui/task.js';
import { type Feed, tap } from './tap.js';

/** About five seconds. */
const BLOCKS_PER_PAGE = 128;

export class Take {
  readonly tape: Tape;
  readonly seconds = signal(0);
  readonly recording = signal(true);
  readonly saved = signal(false);
  readonly failure = signal<string>();
  private readonly blocks: Float32Array[][] = [];
  private readonly closeTap: () => void;

  constructor(
    readonly name: string,
    /** Whether its channels are separated talkers, rather than microphones. */
    readonly separated: boolean,
    feed: Feed,
  ) {
    const { sampleRate } = feed.node.context;
    this.tape = new Tape(sampleRate, feed.channelCount);
    this.closeTap = tap(feed, (block) => {
      this.seconds.value += block[0].length / sampleRate;
      if (this.blocks.push(block) === BLOCKS_PER_PAGE) this.flush();
    });
  }

  stop(): void {
    if (!this.recording.peek()) return;
    this.closeTap();
    this.flush();
    this.recording.value = false;
    if (this.tape.length === 0) discard(this);
  }

  async save(): Promise<void> {
    const { name, tape } = this;
    const talkers = indices(tape.channelCount).map((n) => ({
      name: `Talker ${n + 1}`,
      sound: channelOf(tape, n),
    }));
    if (await (this.separated ? saveZip(name, talkers) : saveWav({ name, sound: tape })))
      this.saved.value = true;
  }

  private flush(): void {
    const blocks = this.blocks.splice(0);
    if (blocks.length === 0) return;
    const page = blocks[0].map(({ length }, channel) => {
      const joined = new Float32Array(length * blocks.length);
      for (const [i, block] of blocks.entries()) joined.set(block[channel], i * length);
      return joined;
    });
    this.tape.append(page).catch((error) => {
      this.failure.value = `${this.name} was stopped, and is kept. ${messageOf(error)}`;
      this.stop();
    });
  }
}

export const takes = signal<Take[]>([]);
export const runningTake = computed(() => takes.value.find(({ recording }) => recording.value));
let takesMade = 0;

export function startTake(feed: Feed, separated: boolean): void {
  takes.value = [
    new Take(`${separated ? 'Live take' : 'Take'} ${++takesMade}`, separated, feed),
    ...takes.value,
  ];
}

export const isOpen = (take: Take) => project.value?.recording.reader === take.tape;

export function discard(take: Take): void {
  if (isOpen(take)) closeProject();
  takes.value = takes.peek().filter((other) => other !== take);
  take.tape.erase();
}

addEventListener('beforeunload', (event) => {
  if (takes.value.some(({ saved }) => !saved.value)) event.preventDefault();
});
