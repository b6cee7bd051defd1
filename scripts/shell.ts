import { spawnSync } from 'node:child_process';

/** Ends the script with one sentence and no stack trace. */
export function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a program with its output on standard error, and ends the script if it fails. */
export function run(program: string, args: string[], env: NodeJS.ProcessEnv = process.env): void {
  const { status } = spawnSync(program, args, { env, stdio: ['ignore', 2, 2] });
  if (status !== 0) stop(`${program} failed.`);
}

export function isInstalled(program: string): boolean {
  return !spawnSync(program, ['--version']).error;
}
