import { signal } from '@preact/signals';

export interface Control {
  signal: AbortSignal;
  /** Starts a step of the work; returns the function that takes its progress. */
  step(label: string): (fraction: number) => void;
}

export interface Progress {
  label: string;
  fraction?: number;
  secondsLeft?: number;
}

/** The estimate follows the pace of about this long, since learning and applying differ in speed. */
const PACE_MS = 20_000;
const FIRST_ESTIMATE_MS = 2000;

function estimator(): (fraction: number) => number | undefined {
  const history = [{ at: performance.now(), fraction: 0 }];
  return (fraction) => {
    const at = performance.now();
    history.push({ at, fraction });
    while (at - history[1].at > PACE_MS) history.shift();
    const [then] = history;
    if (at - then.at < FIRST_ESTIMATE_MS || fraction <= then.fraction) return undefined;
    return ((1 - fraction) * (at - then.at)) / (fraction - then.fraction) / 1000;
  };
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** One piece of work at a time, with its progress and its failure on show. New work cancels the old. */
export class Task {
  readonly progress = signal<Progress>();
  readonly failure = signal<{ error: unknown; retry(): void }>();
  private running?: AbortController;

  async run(work: (control: Control) => Promise<unknown>): Promise<void> {
    this.cancel();
    this.running = new AbortController();
    const { signal } = this.running;
    const step = (label: string) => {
      signal.throwIfAborted();
      this.progress.value = { label };
      const secondsLeft = estimator();
      return (fraction: number) => {
        if (!signal.aborted) this.progress.value = { label, fraction, secondsLeft: secondsLeft(fraction) };
      };
    };
    try {
      await work({ signal, step });
    } catch (error) {
      if (!signal.aborted) this.failure.value = { error, retry: () => this.run(work) };
    }
    if (signal.aborted) return;
    // What the work made may still hold the signal.
    this.running = undefined;
    this.progress.value = undefined;
  }

  cancel(): void {
    this.running?.abort();
    this.progress.value = undefined;
    this.failure.value = undefined;
  }
}
