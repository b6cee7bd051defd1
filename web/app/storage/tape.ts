import { Envelope } from './envelope.js';
import { type ScratchFile, writeScratch } from './scratch.js';
import type { Sound, Stretch } from './sound.js';

/** On disk, a page holds its channels one after another. */
type Page = Stretch & { data: Float32Array[] | ScratchFile };

const SAMPLE_BYTES = Float32Array.BYTES_PER_ELEMENT;
/** For all tapes together. */
const MEMORY_BYTES = 48e6;
let bytesInMemory = 0;

const bytesOf = (channels: Float32Array[]) => channels.length * channels[0].byteLength;

/** Audio that grows at its end. It stays in memory while there is little of it, and then goes to disk. */
export class Tape implements Sound {
  readonly envelopes: Envelope[];
  length = 0;
  private pages: Page[] = [];

  constructor(
    readonly sampleRate: number,
    readonly channelCount: number,
    /** Whether it is known to outgrow memory, and so should take none. */
    private readonly long = false,
  ) {
    this.envelopes = Array.from({ length: channelCount }, () => new Envelope());
  }

  /** Takes over the arrays and their buffers. If the disk refuses them this rejects, but the tape still holds them. */
  async append(channels: Float32Array[]): Promise<void> {
    const page: Page = { start: this.length, end: this.length + channels[0].length, data: channels };
    for (const [i, channel] of channels.entries()) this.envelopes[i].add(page.start, channel);
    this.pages.push(page);
    this.length = page.end;
    bytesInMemory += bytesOf(channels);
    if (!this.long && bytesInMemory <= MEMORY_BYTES) return;

    const stored = await writeScratch(async (stream) => {
      for (const channel of channels) await stream.write(channel as Float32Array<ArrayBuffer>);
      await stream.close();
    });
    if (!this.pages.includes(page)) return stored.remove();
    page.data = stored;
    bytesInMemory -= bytesOf(channels);
    // Left to the garbage collector, a run of blocks piles up.
    for (const buffer of new Set(channels.map(({ buffer }) => buffer as ArrayBuffer))) buffer.transfer?.(0);
  }

  async read(start: number, end: number): Promise<Float32Array[]> {
    if (end > this.length) throw new Error('The track was closed while it was being read.');
    const channels = Array.from({ length: this.channelCount }, () => new Float32Array(end - start));
    const copy = async (page: Page, channel: number) => {
      const from = Math.max(start, page.start) - page.start;
      const to = Math.min(end, page.end) - page.start;
      channels[channel].set(await samplesOf(page, channel, from, to), page.start + from - start);
    };
    const pages = this.pages.filter((page) => page.start < end && page.end > start);
    await Promise.all(pages.flatMap((page) => channels.map((_, channel) => copy(page, channel))));
    return channels;
  }

  erase(): void {
    this.length = 0;
    for (const { data } of this.pages.splice(0)) {
      if (Array.isArray(data)) bytesInMemory -= bytesOf(data);
      else data.remove();
    }
  }
}

async function samplesOf({ start, end, data }: Page, channel: number, from: number, to: number) {
  if (Array.isArray(data)) return data[channel].subarray(from, to);
  const offset = channel * (end - start);
  const bytes = data.file.slice((offset + from) * SAMPLE_BYTES, (offset + to) * SAMPLE_BYTES);
  return new Float32Array(await bytes.arrayBuffer());
}
