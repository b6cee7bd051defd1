// Results are written under hidden names, and get their own only when all of them are complete.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { WavSink } from 'unbraid';
import { interruption } from './terminal.js';

export interface Destination {
  out: string;
  force?: boolean;
  /** The names that the command can write. Files of an earlier run are replaced as a set. */
  names: RegExp;
  inputs: string[];
}

/** Opens a file that is to be called `name`; without a name, one to be thrown away. */
export type CreateFile = (name?: string) => Promise<{ path: string; sink: WavSink }>;

const UNFINISHED = /^\.unbraid-(\d+)-\d+\.partial$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function identityOf(path: string): string | undefined {
  const entry = statSync(path, { bigint: true, throwIfNoEntry: false });
  return entry && `${entry.dev}:${entry.ino}`;
}

/** The results of an earlier run, if they may be replaced. */
function replaceable({ out, force, names, inputs }: Destination): string[] {
  const paths = readdirSync(out)
    .filter((name) => names.test(name.toLowerCase()))
    .map((name) => join(out, name));
  const input = paths.find((path) => inputs.map(identityOf).includes(identityOf(path)));
  if (input) throw new Error(`${input} is an input, and would be replaced; choose another folder for --out.`);
  if (paths.length > 0 && !force) {
    const others =
      paths.length > 1
        ? ` and remove or replace ${paths
            .slice(1)
            .map((path) => basename(path))
            .join(', ')}`
        : '';
    throw new Error(`${paths[0]} already exists; pass --force to replace it${others}.`);
  }
  return paths;
}

/** Runs `write`, then names its files and resolves with their paths; if it fails, leaves the folder as it was. */
export async function writeFolder(
  destination: Destination,
  write: (create: CreateFile) => Promise<void>,
): Promise<string[]> {
  const { out } = destination;
  const files: { path: string; name?: string; close(): Promise<void> }[] = [];
  const create: CreateFile = async (name) => {
    const path = join(out, `.unbraid-${process.pid}-${files.length}.partial`);
    const file = await open(path, 'wx');
    files.push({ path, name, close: () => file.close() });
    const sink: WavSink = new WritableStream({
      async write({ data, position }) {
        // A disk that fills up takes part of the bytes, and fails only on the rest.
        for (let done = 0; done < data.length; )
          done += (await file.write(data, done, data.length - done, position + done)).bytesWritten;
      },
      close: () => file.close(),
    });
    return { path, sink };
  };

  let made: string | undefined;
  try {
    made = mkdirSync(resolve(out), { recursive: true });
    replaceable(destination);
    for (const name of readdirSync(out)) {
      const owner = Number(UNFINISHED.exec(name)?.[1]);
      if (owner === process.pid || (owner && !isRunning(owner))) rmSync(join(out, name), { force: true });
    }
    await create(); // so that a folder that cannot be written to is refused before the work
    await write(create);
    interruption.throwIfAborted();
    // No signal is handled between these steps.
    for (const path of replaceable(destination)) rmSync(path);
    return files.flatMap(({ path, name }) => {
      if (name) renameSync(path, join(out, name));
      return name ? [join(out, name)] : [];
    });
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
    if (!cause) throw error;
    throw new Error(
      `Cannot write to ${out}: ${cause[0] === 'EEXIST' ? 'it is a file, not a folder' : cause[1]}.`,
    );
  } finally {
    await Promise.allSettled(files.map(({ close }) => close()));
    for (const { path } of files) rmSync(path, { force: true });
    for (
      let folder = resolve(out);
      made && folder.length >= made.length && existsSync(folder) && readdirSync(folder).length === 0;
      folder = dirname(folder)
    )
      rmdirSync(folder);
  }
}
