// What every benchmark needs: the built library, a folder that goes when it ends, and a way to print tables.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { configure } from 'unbraid';

// tsx resolves 'unbraid' to its sources, beside which nothing is built.
configure({ wasmUrl: resolve('dist/lib/core.wasm'), workerUrl: resolve('dist/lib/node/worker.js') });

export const folder = mkdtempSync(join(tmpdir(), 'unbraid-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const printRow = (cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

export function printHeading(columns: string[]): void {
  printRow(columns);
  printRow(columns.map(() => '---'));
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function secondsFor(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
