// Between interleaved little-endian samples and one array of floats per channel. Every loop has a single encoding,
// which makes it several times as fast as a general one.

type Unpack = (from: DataView, at: number, stride: number, to: Float32Array) => void;

const UNPACK: Record<string, [width: number, unpack: Unpack]> = {
  'pcm-u8': [
    1,
    (from, at, stride, to) => {
      for (let t = 0; t < to.length; t++) to[t] = (from.getUint8(at + t * stride) - 128) / 128;
    },
  ],
  'pcm-s16': [
    2,
    (from, at, stride, to) => {
      for (let t = 0; t < to.length; t++) to[t] = from.getInt16(at + t * stride, true) / 2 ** 15;
    },
  ],
  'pcm-s24': [
    3,
    (from, at, stride, to) => {
      for (let t = 0; t < to.length; t++, at += stride)
        to[t] = (from.getUint16(at, true) | (from.getInt8(at + 2) << 16)) / 2 ** 23;
    },
  ],
  'pcm-s32': [
    4,
    (from, at, stride, to) => {
      for (let t = 0; t < to.length; t++) to[t] = from.getInt32(at + t * stride, true) / 2 ** 31;
    },
  ],
  'pcm-f32': [
    4,
    (from, at, stride, to) => {
      for (let t = 0; t < to.length; t++) to[t] = from.getFloat32(at + t * stride, true);
    },
  ],
  'pcm-f64': [
    8,
    (from, at, stride, to) => {
      for (let t = 0; t < to.length; t++) to[t] = from.getFloat64(at + t * stride, true);
    },
  ],
};

export const canUnpack = (codec: string): boolean => codec in UNPACK;

export function unpack(
  bytes: Uint8Array,
  codec: string,
  channelCount: number,
  bigEndian: boolean,
): Float32Array[] {
  const [width, unpackChannel] = UNPACK[codec];
  if (bigEndian) {
    bytes = new Uint8Array(bytes);
    for (let at = 0; at < bytes.length; at += width) bytes.subarray(at, at + width).reverse();
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const length = Math.floor(bytes.length / width / channelCount);
  const samples = new Float32Array(length * channelCount);
  return Array.from({ length: channelCount }, (_, c) => {
    const channel = samples.subarray(c * length, (c + 1) * length);
    unpackChannel(view, c * width, channelCount * width, channel);
    return channel;
  });
}

/** 32 is float. */
export type BitDepth = 16 | 24 | 32;

type Pack = (from: Float32Array, gain: number, to: DataView, at: number, stride: number) => void;

/** Rounds to an integer of at most `top`. Truncating a positive number is much quicker than Math.floor. */
function rounded(value: number, top: number): number {
  const integer = ((value + 0x1000000 + 0.5) | 0) - 0x1000000;
  return Math.min(integer, top);
}

const PACK: Record<BitDepth, Pack> = {
  16(from, gain, to, at, stride) {
    for (let t = 0; t < from.length; t++, at += stride)
      to.setInt16(at, rounded(from[t] * gain, 0x7fff), true);
  },
  24(from, gain, to, at, stride) {
    for (let t = 0; t < from.length; t++, at += stride) {
      const value = rounded(from[t] * gain, 0x7fffff);
      to.setInt16(at, value, true);
      to.setInt8(at + 2, value >> 16);
    }
  },
  32(from, _, to, at, stride) {
    for (let t = 0; t < from.length; t++, at += stride) to.setFloat32(at, from[t], true);
  },
};

/** For integers, magnitudes up to `fullScale` fit. */
export function pack(channels: Float32Array[], bitDepth: BitDepth, fullScale: number): Uint8Array {
  const [{ buffer, byteOffset, byteLength, length }] = channels;
  if (bitDepth === 32 && channels.length === 1) return new Uint8Array(buffer, byteOffset, byteLength);
  const width = bitDepth / 8;
  const view = new DataView(new ArrayBuffer(length * width * channels.length));
  const top = 2 ** (bitDepth - 1) - 1;
  // Readers divide by a power of two, which the largest positive integer just misses.
  const gain = fullScale > 1 ? top / fullScale : top + 1;
  for (const [c, channel] of channels.entries())
    PACK[bitDepth](channel, gain, view, c * width, width * channels.length);
  return new Uint8Array(view.buffer);
}
