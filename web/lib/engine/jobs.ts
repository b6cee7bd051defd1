// Runs a job of the core on a team of workers. The number of threads is chosen here, and nowhere else.
import { platform } from '#platform';
import { cancellation, UnbraidError } from '../errors.js';
import { compiledCore, returnWorker, takeWorker } from './pool.js';
import { buffersIn, type WorkerHandle } from './protocol.js';

export interface JobControl {
  /** By default, all cores that memory allows. The result is the same for any number. */
  threads?: number;
  signal?: AbortSignal;
  /** Called with a fraction that rises from 0 to 1. */
  onProgress?: (fraction: number) => void;
}

interface JobSettings extends JobControl {
  /** Memory that each member of a team needs. A job without it runs on one thread. */
  bytesPerThread?: number;
}

const MOST_THREADS = 64;
const TEAM_BYTES = 1e9;
/** Smaller jobs finish before another worker would have started. */
const SHARED_FROM_BYTES = 8e6;

/** How many threads should share work that needs this much memory on each. */
export function threadCount(threads: number | undefined, bytesPerThread: number): number {
  if (threads === undefined) {
    if (bytesPerThread < SHARED_FROM_BYTES) return 1;
    return Math.min(platform.cores(), 8, Math.max(2, Math.floor(TEAM_BYTES / bytesPerThread)));
  }
  if (Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS) return threads;
  throw new UnbraidError(
    'invalid-option',
    `The option threads must be a whole number from 1 to ${MOST_THREADS}, not ${threads}.`,
  );
}

/** Relays the members' messages until all have replied; resolves with the leader's reply. */
function converse(team: WorkerHandle[], onProgress: JobControl['onProgress']): Promise<unknown[]> {
  const replies = team.map(
    (worker, rank) =>
      new Promise((resolve, reject) => {
        worker.onCrash((cause) => {
          reject(
            new UnbraidError('load-failed', `The worker stopped: ${(cause as Error).message}.`, { cause }),
          );
        });
        worker.listen((message) => {
          if (message.type === 'reply') resolve(message.reply);
          else if (message.type === 'failure')
            reject(new UnbraidError(message.failure.code, message.failure.message));
          else if (message.type === 'progress')
            Promise.resolve(message.fraction).then(onProgress).catch(reject);
          else {
            const others = team.filter((other) => other !== worker);
            for (const other of others) {
              other.post({ ...message, sender: rank }, other === others.at(-1) ? buffersIn(message) : []);
            }
          }
        });
      }),
  );
  return Promise.all(replies);
}

/** The request is copied, never moved. A job that fails or is cancelled takes its workers with it. */
export async function runJob<Reply>(
  name: string,
  request: object,
  settings: JobSettings = {},
): Promise<Reply> {
  const { signal, onProgress, threads, bytesPerThread } = settings;
  const size = bytesPerThread === undefined ? 1 : threadCount(threads, bytesPerThread);
  if (signal?.aborted) throw cancellation(signal);
  const team = Array.from({ length: size }, takeWorker);
  const finished = new AbortController();
  const cancelled = new Promise<never>((_, reject) => {
    signal?.addEventListener('abort', () => reject(cancellation(signal)), { signal: finished.signal });
  });
  const started = compiledCore().then((module) => {
    for (const [rank, worker] of team.entries())
      worker.post({ type: 'start', module, name, request, rank, size });
  });
  const report = (fraction: number) => finished.signal.aborted || onProgress?.(fraction);
  try {
    const [[reply]] = await Promise.race([Promise.all([converse(team, report), started]), cancelled]);
    report(1);
    team.forEach(returnWorker);
    return reply as Reply;
  } catch (error) {
    for (const worker of team) worker.terminate();
    throw error;
  } finally {
    finished.abort();
  }
}
