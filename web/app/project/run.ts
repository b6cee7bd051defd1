import { signal } from '@preact/signals';
import { type Findings, type JobControl, type MethodOptions, release, separateStream } from 'unbraid';
import type { Scores } from '../compare/scores.js';
import type { Sound } from '../storage/sound.js';
import { Tape } from '../storage/tape.js';
import { forgetPictures } from '../timeline/pictures.js';
import { NEUTRAL, sourceColour } from '../ui/colours.js';
import { Track } from './track.js';

/** About two minutes at 48 kHz. */
const LONG_SAMPLES = 6e6;

/** One separation of a recording. */
export class Run {
  /** Only where the true sources are known. */
  readonly scores = signal<Scores>();

  constructor(
    readonly options: MethodOptions,
    readonly findings: Findings,
    readonly seconds: number,
    readonly sources: Track[],
    readonly residual: Track | undefined,
    private readonly eraseTapes: () => void,
  ) {}

  get tracks(): Track[] {
    return this.residual ? [...this.sources, this.residual] : this.sources;
  }

  /** Whether the user has put work into it. */
  get named(): boolean {
    return this.tracks.some(({ name, firstName }) => name.value !== firstName);
  }

  /** The options that were set, apart from the method and the number of sources. */
  get settings(): string {
    const { method, sources, ...rest } = this.options;
    return Object.entries(rest)
      .map((entry) => entry.join(' '))
      .sort()
      .join(', ');
  }

  erase(): void {
    this.eraseTapes();
    this.tracks.forEach(forgetPictures);
  }

  repeats(other: Run): boolean {
    return (
      this.findings.method === other.findings.method &&
      this.settings === other.settings &&
      this.sources.length === other.sources.length
    );
  }
}

async function recordBlocks(sound: Sound, options: MethodOptions & JobControl, tapes: Tape[]) {
  const { blocks, hasResidual, ...findings } = await separateStream(sound, options);
  const long = sound.length > LONG_SAMPLES;
  // A worker's memory never shrinks, so it is given back after each of the two large steps.
  if (long) release();
  tapes.push(...findings.microphones.map(() => new Tape(sound.sampleRate, 1, long)));
  if (hasResidual) tapes.push(new Tape(sound.sampleRate, sound.channelCount, long));
  for await (const { sources, residual } of blocks) {
    for (const [i, audio] of (residual ? [...sources, residual] : sources).entries())
      await tapes[i].append(audio.channels);
  }
  if (long) release();
  options.signal?.throwIfAborted();
  return findings;
}

/** Separates the mixture onto tapes. A run that fails or is cancelled leaves nothing behind. */
export async function makeRun(
  mixture: Track,
  microphoneNames: string[],
  options: MethodOptions,
  control: JobControl,
): Promise<Run> {
  const tapes: Tape[] = [];
  const erase = () => {
    for (const tape of tapes) tape.erase();
  };
  const started = performance.now();
  const findings = await recordBlocks(mixture.sound, { ...options, ...control }, tapes).catch((error) => {
    erase();
    throw error;
  });
  const { microphones } = findings;
  const oneEach = microphones.length > 1 && new Set(microphones).size === microphones.length;
  const sources = microphones.map((microphone, n) => {
    const name = oneEach ? microphoneNames[microphone - 1] : `Source ${n + 1}`;
    return new Track(`source ${n + 1}`, name, sourceColour(n), tapes[n]);
  });
  const rest = tapes.at(sources.length);
  const residual = rest && new Track('residual', 'Residual', NEUTRAL, rest, mixture.channel);
  // With it the tracks would add up to the mixture again, noise and all.
  if (residual) residual.muted.value = true;
  return new Run(options, findings, (performance.now() - started) / 1000, sources, residual, erase);
}
