import { open, stat } from 'node:fs/promises';
import type { Bytes } from './bytes.js';

export async function openPath(path: string | URL): Promise<Bytes> {
  const entry = await stat(path).catch((error) => {
    throw error.code === 'ENOENT' ? new Error('there is no such file') : error;
  });
  if (!entry.isFile())
    throw new Error(`it is ${entry.isDirectory() ? 'a folder' : 'a pipe or device'}, not a file`);
  const file = await open(path);
  return {
    size: entry.size,
    async read(start, end) {
      const { buffer, bytesRead } = await file.read(new Uint8Array(end - start), 0, end - start, start);
      if (bytesRead < buffer.length) throw new Error('it became shorter while it was being read');
      return buffer;
    },
    close: () => void file.close(),
  };
}
