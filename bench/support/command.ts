import { execFileSync } from 'node:child_process';

/** Makes the measured process print its own peak, in KiB. */
const PEAK = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS));`;

/** Through a shell that forks, since a direct child would count this process's memory as its own peak. */
export function outputOf(command: string[], env = process.env): string {
  return execFileSync('sh', ['-c', '"$@"; exit $?', 'sh', ...command], {
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

export function runCommandLine(...args: string[]): { seconds: number; megabytes: number } {
  const start = performance.now();
  const output = outputOf([process.execPath, '--import', PEAK, 'dist/cli/unbraid.js', ...args]);
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(output.trim().split('\n').at(-1)) * 1024e-6,
  };
}
