// Our side of a measurement. It imports only types, so that Node and the browser run the same file.
import type * as Unbraid from 'unbraid';

export interface Trial {
  /** For `separate`; without them, `evaluate` is timed. */
  options?: Unbraid.SeparateOptions;
  mostRuns: number;
  enoughSeconds: number;
}

/** Seconds for the fastest whole call on one thread. */
export async function fastest(
  { separate, evaluate }: typeof Unbraid,
  input: Unbraid.Audio,
  references: Unbraid.Audio,
  { options, mostRuns, enoughSeconds }: Trial,
): Promise<number> {
  const times: number[] = [];
  for (let spent = 0; times.length < mostRuns && spent < enoughSeconds; spent += times[times.length - 1]) {
    const start = performance.now();
    await (options
      ? separate(input, { ...options, threads: 1 })
      : evaluate(references, input, { threads: 1 }));
    times.push((performance.now() - start) / 1000);
  }
  return Math.min(...times);
}
