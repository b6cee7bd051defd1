import type { JobControl } from '../engine/jobs.js';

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
