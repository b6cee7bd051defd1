import type { JobControl } from '../engine/jobs.js';

/** An estimate follows the pace of about this long, since learning and applying differ in speed. */
const PACE_SECONDS = 20;
const FIRST_ESTIMATE_SECONDS = 2;

/** Gives a function that turns each fraction of a job into the seconds that it has left, once that can be told. */
export function timeEstimator(): (fraction: number) => number | undefined {
  const history = [{ at: performance.now() / 1000, fraction: 0 }];
  return (fraction) => {
    const at = performance.now() / 1000;
    history.push({ at, fraction });
    while (at - history[1].at > PACE_SECONDS) history.shift();
    const [then] = history;
    if (at - then.at < FIRST_ESTIMATE_SECONDS || fraction <= then.fraction) return undefined;
    return ((1 - fraction) * (at - then.at)) / (fraction - then.fraction);
  };
}

/** The settings for a step that takes the job's progress from `from` to `to`. */
export function progressWithin<Settings extends JobControl>(
  settings: Settings,
  from: number,
  to: number,
): Settings {
  return {
    ...settings,
    onProgress: (fraction) => settings.onProgress?.(fraction < 1 ? from + fraction * (to - from) : to),
  };
}
