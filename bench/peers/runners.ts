// Runs each side on the files in a folder: input.wav and references.wav.

import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { condaEnvironment } from '../../scripts/toolchain.js';
// @ts-expect-error The tests' support is plain JavaScript.
import { launchChromium, serve } from '../../wasm_tests/support/browser.js';
import { outputOf } from '../support/command.js';
import type { Trial } from './timing.js';

export interface Measurement {
  seconds: number;
  /** Of the whole process. */
  peakBytes: number;
  sdr?: number;
}

const measureProcess = (command: string[], env?: NodeJS.ProcessEnv): Measurement =>
  JSON.parse(outputOf(command, env));

/** A peer that separates leaves peer.wav in the folder. */
export function runPeer(folder: string, settings: object): Measurement {
  const python = join(condaEnvironment('bench/peers/environment.yml'), 'bin/python');
  // Set, these two would hold OpenBLAS to kernels slower than the processor's best.
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  return measureProcess([python, 'bench/peers/peer.py', folder, JSON.stringify(settings)], env);
}

/** Puts the library and the timing code in the folder. */
export function prepare(folder: string): void {
  cpSync('dist/lib', join(folder, 'lib'), { recursive: true });
  writeFileSync(join(folder, 'index.html'), '<!doctype html><title>Benchmark</title>');
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  buildSync({ entryPoints: ['bench/peers/timing.ts'], outdir: folder, format: 'esm' });
}

export function runNode(folder: string, trial: Trial): Measurement {
  const script = join(folder, 'node.js');
  writeFileSync(
    script,
    `import { readFileSync } from 'node:fs';
     import * as unbraid from './lib/node/index.js';
     import { fastest } from './timing.js';
     const read = (name) => unbraid.readAudio(readFileSync(new URL(name, import.meta.url)));
     const seconds = await fastest(unbraid, await read('input.wav'), await read('references.wav'), ${JSON.stringify(trial)});
     console.log(JSON.stringify({ seconds, peakBytes: 1024 * process.resourceUsage().maxRSS }));`,
  );
  return measureProcess([process.execPath, script]);
}

export async function startChromium(folder: string) {
  const [browser, server] = await Promise.all([launchChromium(), serve(folder)]);
  return {
    version: browser.version() as string,
    async seconds(trial: Trial): Promise<number> {
      const page = await browser.newPage();
      await page.goto(server.url);
      const seconds = await page.evaluate(`(async () => {
        const [unbraid, { fastest }] = await Promise.all([import('./lib/index.js'), import('./timing.js')]);
        const read = async (name) => unbraid.readAudio(await (await fetch(name)).blob());
        return fastest(unbraid, await read('input.wav'), await read('references.wav'), ${JSON.stringify(trial)});
      })()`);
      await page.close();
      return seconds;
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
