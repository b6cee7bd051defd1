import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { isInstalled, run, stop } from './shell.js';

/** Installs an environment file once per user, so that all checkouts share it; returns its folder. */
export function condaEnvironment(file: string): string {
  const digest = createHash('sha256').update(readFileSync(file)).digest('hex').slice(0, 12);
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'unbraid', digest);
  const complete = join(prefix, '.complete');
  if (existsSync(complete)) return prefix;

  const conda = ['micromamba', 'mamba', 'conda'].find(isInstalled);
  if (!conda) stop('Install micromamba (or conda), which Unbraid uses to fetch its compiler.');
  rmSync(prefix, { recursive: true, force: true });
  run(conda, ['env', 'create', '--yes', '--quiet', '--prefix', prefix, '--file', file]);
  writeFileSync(complete, '');
  return prefix;
}

/** Configures `folder` on first use, then brings it up to date. */
export function cmakeBuild(folder: string, target: 'wasm' | 'native'): void {
  const prefix = condaEnvironment('environment.yml');
  const env = {
    ...process.env,
    PATH: join(prefix, 'bin') + delimiter + process.env.PATH,
    // conda-forge's own Binaryen is too old for its Emscripten to link with.
    EM_BINARYEN_ROOT: resolve('node_modules/binaryen'),
  };
  if (!existsSync(join(folder, 'build.ninja'))) {
    const configure = ['-B', folder, '-G', 'Ninja', `-DEigen3_DIR=${prefix}/share/eigen3/cmake`];
    if (target === 'wasm') run('emcmake', ['cmake', ...configure, '-DCMAKE_BUILD_TYPE=Release'], env);
    else run('cmake', configure, env);
  }
  run('cmake', ['--build', folder], env);
}
