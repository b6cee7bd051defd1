// Standard error carries progress, warnings and refusals; standard output carries results alone.
import { constants } from 'node:os';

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

/** An `onProgress` that draws a bar, and estimates the time left from the pace of the later half of the work so far. */
export function progressDisplay(): (fraction: number) => void {
  const now = () => performance.now() / 1000;
  const history = [{ time: now(), fraction: 0 }];
  const started = now();
  const pause = process.stderr.isTTY ? 0.1 : LOG_SECONDS;
  return (fraction) => {
    const time = now();
    if (fraction >= 1) return void process.stderr.write(CLEAR_LINE);
    if (time - history[history.length - 1].time < pause) return;
    const past = history[Math.floor((history.length - 1) / 2)];
    history.push({ time, fraction });
    const left = ((1 - fraction) * (time - past.time)) / (fraction - past.fraction);
    const estimate = time - started > 2 && Number.isFinite(left) ? `, about ${durationText(left)} left` : '';
    const text = `${Math.floor(100 * fraction)}%${estimate}`;
    const bar = '█'.repeat(BAR_WIDTH * fraction).padEnd(BAR_WIDTH, '░');
    process.stderr.write(process.stderr.isTTY ? `${CLEAR_LINE}${bar} ${text}` : `${text}\n`);
  };
}
