import { type Audio, readAudio } from 'unbraid';
import { interruption, warn } from './terminal.js';

/** Each file by itself, in the order given. */
export async function readEach(paths: string[]): Promise<Audio[]> {
  const list: Audio[] = [];
  for (const path of paths) {
    const { warnings, ...audio } = await readAudio(path, { signal: interruption });
    warn(warnings);
    list.push(audio);
  }
  return list;
}
