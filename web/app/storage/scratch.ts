// Files on disk that last as long as this tab. Each tab has a folder, and holds a lock of the same name.

/** Other sites in other folders of this host share the storage. */
const PREFIX = 'unbraid-';

let opened: Promise<FileSystemDirectoryHandle> | undefined;
let filesMade = 0;

async function openFolder(): Promise<FileSystemDirectoryHandle> {
  const root = await navigator.storage.getDirectory();
  const name = PREFIX + crypto.randomUUID();
  await new Promise((held) => navigator.locks.request(name, () => new Promise(() => held(null))));
  addEventListener('pagehide', ({ persisted }) => persisted || root.removeEntry(name, { recursive: true }));
  return root.getDirectoryHandle(name, { create: true });
}

function explain(cause: unknown): unknown {
  // When the room runs out in the middle of a large write, Chromium may report only that the write was aborted.
  if (!(cause instanceof DOMException && ['QuotaExceededError', 'AbortError'].includes(cause.name)))
    return cause;
  return new Error('The disk is full, or this browser allows the page no more of it.', { cause });
}

export interface ScratchFile {
  file: File;
  remove(): void;
}

/** Makes a file from what `write` puts into the stream and closes. After a failure, nothing is left of it. */
export async function writeScratch(
  write: (stream: FileSystemWritableFileStream) => Promise<void>,
): Promise<ScratchFile> {
  opened ??= openFolder().catch((cause) => {
    opened = undefined;
    throw new Error(
      'Long recordings need disk storage, which this window does not offer; try one that is not private.',
      { cause },
    );
  });
  const folder = await opened;
  const name = String(filesMade++);
  const remove = () => void folder.removeEntry(name).catch(reportError);
  let stream: FileSystemWritableFileStream | undefined;
  try {
    const handle = await folder.getFileHandle(name, { create: true });
    stream = await handle.createWritable();
    await write(stream);
    return { file: await handle.getFile(), remove };
  } catch (error) {
    await Promise.allSettled([stream?.abort()]);
    await Promise.allSettled([folder.removeEntry(name)]);
    throw explain(error);
  }
}

/** Removes what tabs left behind when they were killed. */
export async function sweepScratch(): Promise<void> {
  const root = await navigator.storage.getDirectory();
  for (const name of await Array.fromAsync(root.keys())) {
    if (!name.startsWith(PREFIX)) continue;
    await navigator.locks.request(
      name,
      { ifAvailable: true },
      (lock) => lock && root.removeEntry(name, { recursive: true }),
    );
  }
}
