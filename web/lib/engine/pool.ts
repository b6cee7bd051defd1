// The compiled core and the workers, made on first use and kept for the next job.
import { platform } from '#platform';
import { UnbraidError } from '../errors.js';
import type { WorkerHandle } from './protocol.js';

export interface Locations {
  /** Where `core.wasm` is served, if not beside the library. */
  wasmUrl?: string | URL;
  /** Where `worker.js` is served, if not beside the library. */
  workerUrl?: string | URL;
}

let locations: Locations = {};
let compiled: Promise<WebAssembly.Module> | undefined;
const idle: WorkerHandle[] = [];

/** Overrides where the library finds its files, from the next job on. */
export function configure(overrides: Locations): void {
  release();
  locations = overrides;
}

/** Frees the idle workers and their memory. The library starts again when it is next used. */
export function release(): void {
  for (const worker of idle.splice(0)) worker.terminate();
  compiled = undefined;
}

export function compiledCore(): Promise<WebAssembly.Module> {
  compiled ??= platform.compileCore(locations.wasmUrl).catch((cause: Error) => {
    compiled = undefined;
    throw new UnbraidError('load-failed', `The WebAssembly module could not be loaded: ${cause.message}.`, {
      cause,
    });
  });
  return compiled;
}

export function takeWorker(): WorkerHandle {
  const worker = idle.pop() ?? platform.spawnWorker(locations.workerUrl);
  worker.setBusy(true);
  return worker;
}

export function returnWorker(worker: WorkerHandle): void {
  worker.setBusy(false);
  worker.listen(() => {});
  worker.onCrash(() => {});
  idle.push(worker);
  for (const spare of idle.splice(platform.cores())) spare.terminate();
}
