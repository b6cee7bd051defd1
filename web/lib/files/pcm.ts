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

/** Samples [start, end). For integers, magnitudes up to `fullScale` fit. */
export function pack(
  channels: Float32Array[],
  start: number,
  end: number,
  bitDepth: BitDepth,
  fullScale: number,
): Uint8Array {
  const width = bitDepth / 8;
  if (bitDepth === 32 && channels.length === 1) {
    return new Uint8Array(channels[0].buffer, channels[0].byteOffset + start * width, (end - start) * width);
  }
  const stride = width * channels.length;
  const view = new DataView(new ArrayBuffer((end - start) * stride));
  const top = 2 ** (bitDepth - 1) - 1;
  // Readers divide by a power of two, which the largest positive integer just misses.
  const gain = fullScale > 1 ? top / fullScale : top + 1;
  for (const [c, channel] of channels.entries()) {
    let at = c * width;
    if (bitDepth === 32) {
      for (let t = start; t < end; t++, at += stride) view.setFloat32(at, channel[t], true);
      continue;
    }
    for (let t = start; t < end; t++, at += stride) {
      const value = Math.min(top, Math.floor(channel[t] * gain + 0.5));
      view.setInt16(at, value, true);
      if (bitDepth === 24) view.setInt8(at + 2, value >> 16);
    }
  }
  return new Uint8Array(view.buffer);
}
