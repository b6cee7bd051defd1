// The demuxer trusts a WAV header, and so would misread some files without a word. This looks at the header first.
import type { Bytes } from './bytes.js';

const UNKNOWN_SIZE = 0xffffffff;
const INTEGER = 1;
const EXTENSIBLE = 0xfffe;
const READABLE_TAGS = [INTEGER, 3, 6, 7];
const TAG_NAMES: Record<number, string> = { 2: 'ADPCM', 17: 'IMA ADPCM', 49: 'GSM', 80: 'MPEG', 85: 'MP3' };

export interface MendedWav {
  /** The file, with the header's fields as they should have been written. */
  bytes: Bytes;
  /** How much audio the file holds, against what its header states. */
  extent: 'as stated' | 'unstated' | 'less' | 'more';
  bigEndian: boolean;
}

const idAt = (view: DataView, at: number) =>
  String.fromCharCode(...new Uint8Array(view.buffer, view.byteOffset + at, 4));

async function viewOf(file: Bytes, start: number, size: number): Promise<DataView> {
  if (start + size > file.size) throw new Error('it ends before its audio begins');
  const bytes = await file.read(start, start + size);
  return new DataView(bytes.buffer, bytes.byteOffset, size);
}

/** `bits` is what a sample takes up; of 12 or 20 that a header names, the lowest are padding. */
function encodingOf(format: DataView, little: boolean): { tag: number; bits: number } {
  const field = (at: number) => format.getUint16(at, little);
  if (format.byteLength < 16) throw new Error('its header is damaged');
  const tag = field(0) === EXTENSIBLE && format.byteLength >= 40 ? format.getUint32(24, little) : field(0);
  if (!READABLE_TAGS.includes(tag)) {
    throw new Error(
      `it is encoded as ${TAG_NAMES[tag] ?? `format ${tag}`}, not as PCM, float, A-law or µ-law`,
    );
  }
  const [channels, frameBytes, bits] = [field(2), field(12), field(14)];
  const stored = Math.ceil(bits / 8) * 8;
  if (tag === INTEGER && bits > 32)
    throw new Error(`its samples are ${bits}-bit integers, and the limit is 32`);
  if (frameBytes * 8 !== channels * stored) {
    throw new Error(
      `its header is damaged: ${channels} × ${bits} bits do not make a frame of ${frameBytes} bytes`,
    );
  }
  return { tag, bits: stored };
}

/** `file` with the bytes at some positions replaced. */
function patched(file: Bytes, patches: Map<number, number>): Bytes {
  const end = Math.max(...patches.keys()) + 1;
  return {
    ...file,
    async read(first, last) {
      if (first >= end) return file.read(first, last);
      const bytes = new Uint8Array(await file.read(first, last));
      for (const [position, value] of patches) if (position >= first) bytes[position - first] = value;
      return bytes;
    },
  };
}

/** Whether the bytes from `position` on are another chunk or a tag, rather than samples. */
async function isChunk(file: Bytes, position: number): Promise<boolean> {
  if (position + 8 > file.size) return false;
  const head = await viewOf(file, position, 8);
  const id = idAt(head, 0);
  return (
    /^(ID3|APET)/.test(id) || (/^[\w ]{4}$/.test(id) && position + 8 + head.getUint32(4, true) <= file.size)
  );
}

/** How the samples from `start` on compare with the `stated` count of their bytes. */
async function extentOf(file: Bytes, start: number, stated: number, statedEnd: number) {
  const end = start + stated + (stated % 2);
  const rest = file.size - start - stated;
  // Programs that write to a pipe state all ones, or about 2 GB.
  const piped =
    stated === UNKNOWN_SIZE || stated > Number.MAX_SAFE_INTEGER || Math.abs(stated - 2 ** 31) <= 2 ** 16;
  if (rest < 0) return piped ? 'unstated' : 'less';
  // A recorder that lost power leaves no length, or an early one; past 4 GB a plain header cannot hold it.
  const doubtful = stated === 0 || piped || rest >= 2 ** 32 || (statedEnd <= end && rest > 2 ** 16);
  if (!doubtful || rest <= 1 || (await isChunk(file, end))) return 'as stated';
  return stated === 0 || piped ? 'unstated' : 'more';
}

/** Undefined if this is no WAV file. Throws the reason if it is one that cannot be read. */
export async function mendWav(file: Bytes): Promise<MendedWav | undefined> {
  if (file.size < 12) return undefined;
  const riff = await viewOf(file, 0, 12);
  const kind = idAt(riff, 0);
  if (!['RIFF', 'RIFX', 'RF64', 'BW64'].includes(kind) || idAt(riff, 8) !== 'WAVE') return undefined;
  const little = kind !== 'RIFX';
  const patches = new Map<number, number>();
  const patch = (position: number, values: number[]) => {
    for (const [i, value] of values.entries()) patches.set(position + i, value);
  };
  const unknownSize = (width: number) => Array<number>(width).fill(0xff);
  if (kind === 'BW64') patch(0, [...new TextEncoder().encode('RF64')]);
  patch(4, unknownSize(4));

  let longSize: { position: number; value: number } | undefined;
  let extent: MendedWav['extent'] | undefined;
  let hasFormat = false;
  for (let position = 12; !(extent && hasFormat); ) {
    const head = await viewOf(file, position, 8);
    const [id, size, start] = [idAt(head, 0), head.getUint32(4, little), position + 8];
    if (!/^[ -~]{4}$/.test(id)) throw new Error('its header is damaged');
    if (id === 'fmt ') {
      const { tag, bits } = encodingOf(await viewOf(file, start, Math.min(size, 40)), little);
      patch(start, little ? [tag, 0] : [0, tag]);
      patch(start + (little ? 14 : 15), [bits]);
      hasFormat = true;
    } else if (id === 'ds64') {
      longSize = {
        position: start + 8,
        value: Number((await viewOf(file, start + 8, 8)).getBigUint64(0, true)),
      };
      patch(start, unknownSize(8));
    } else if (id === 'data') {
      extent = await extentOf(file, start, longSize?.value ?? size, riff.getUint32(4, little) + 8);
      if (extent !== 'as stated') patch(longSize?.position ?? position + 4, unknownSize(longSize ? 8 : 4));
    }
    position = start + size + (size & 1);
  }
  return { bytes: patched(file, patches), extent, bigEndian: !little };
}
