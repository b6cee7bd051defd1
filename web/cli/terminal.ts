// Standard error carries progress, warnings and refusals; standard output carries results alone.
import { constants } from 'node:os';
import { timeEstimator } from 'unbraid';

const stop = new AbortController();
/** Fires on Ctrl-C and its kin, with the exit code as its reason. A second signal ends the process at once. */
export const interruption: AbortSignal = stop.signal;
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(name, () => stop.abort(128 + constants.signals[name]));
}
// A closed pipe or terminal is no reason to leave the work half done.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (error.code !== 'EPIPE') process.exitCode ||= 1;
  });
}

const CLEAR_LINE = process.stderr.isTTY ? '\r\x1b[K' : '';
const BAR_WIDTH = 24;
/** Without a terminal, progress is a line in the log this often. */
const LOG_SECONDS = 10;

/** A file's name can hold control characters, which a terminal would obey. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, '\uFFFD');

export function say(message: string): void {
  process.stderr.write(`${CLEAR_LINE}${printable(message)}\n`);
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) say(`Warning: ${warning}`);
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Rows of cells, each column as wide as its widest. */
export function printTable(rows: string[][]): void {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      printable(
        row
          .map((cell, column) => cell.padEnd(widths[column]))
          .join('  ')
          .trimEnd(),
      ),
    );
}

function durationText(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** An `onProgress` that draws a bar, with the time left. */
export function progressDisplay(): (fraction: number) => void {
  const secondsLeft = timeEstimator();
  const pause = 1000 * (process.stderr.isTTY ? 0.1 : LOG_SECONDS);
  let shown = performance.now();
  return (fraction) => {
    if (fraction >= 1) return void process.stderr.write(CLEAR_LINE);
    const left = secondsLeft(fraction);
    if (performance.now() - shown < pause) return;
    shown = performance.now();
    const estimate = left === undefined ? '' : `, about ${durationText(left)} left`;
    const text = `${Math.floor(100 * fraction)}%${estimate}`;
    const bar = '█'.repeat(BAR_WIDTH * fraction).padEnd(BAR_WIDTH, '░');
    process.stderr.write(process.stderr.isTTY ? `${CLEAR_LINE}${bar} ${text}` : `${text}\n`);
  };
}
