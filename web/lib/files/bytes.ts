import { openPath } from '#paths';
import { UnbraidError } from '../errors.js';

/** A Blob or File, the bytes of a file, or in Node its path or file: URL. */
export type AudioInput = Blob | ArrayBuffer | ArrayBufferView | string | URL;

/** A file that is read a stretch at a time. */
export interface Bytes {
  readonly size: number;
  /** Bytes [start, end), which must not be written to. */
  read(start: number, end: number): Promise<Uint8Array>;
  close(): void;
}

const isPath = (input: AudioInput): input is string | URL =>
  typeof input === 'string' || input instanceof URL;

export function nameOf(input: AudioInput): string | undefined {
  return isPath(input) ? String(input) : (input as File)?.name;
}

export async function openBytes(input: AudioInput): Promise<Bytes> {
  if (isPath(input)) return openPath(input);
  if (ArrayBuffer.isView(input)) {
    const bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    return { size: bytes.length, read: async (start, end) => bytes.subarray(start, end), close() {} };
  }
  // Unlike instanceof, these hold for values from another frame.
  if (Object(input).byteLength !== undefined) return openBytes(new Uint8Array(input as ArrayBuffer));
  if (Object(input).arrayBuffer === undefined) {
    throw new UnbraidError('invalid-option', 'Audio is read from a Blob, a File, bytes or a path.');
  }
  const blob = input as Blob;
  const read = async (start: number, end: number) =>
    new Uint8Array(await blob.slice(start, end).arrayBuffer());
  return { size: blob.size, read, close() {} };
}
