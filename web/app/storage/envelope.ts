import { peakOf } from 'unbraid';

const BUCKET = 1024;

/** One channel's peak level every thousand samples or so: enough to draw an hour without reading it. */
export class Envelope {
  private peaks = new Float32Array(0);

  /** Stretches may come in any order, and more than once. */
  add(start: number, samples: Float32Array): void {
    const needed = Math.ceil((start + samples.length) / BUCKET);
    if (needed > this.peaks.length) {
      const grown = new Float32Array(2 * needed);
      grown.set(this.peaks);
      this.peaks = grown;
    }
    for (let i = 0, bucket = Math.floor(start / BUCKET); i < samples.length; bucket++) {
      const end = Math.min(samples.length, (bucket + 1) * BUCKET - start);
      this.peaks[bucket] = Math.max(this.peaks[bucket], peakOf([samples.subarray(i, end)]));
      i = end;
    }
  }

  peak(start = 0, end = Number.POSITIVE_INFINITY): number {
    const buckets = this.peaks.subarray(Math.floor(start / BUCKET), Math.ceil(end / BUCKET));
    return buckets.reduce((most, peak) => Math.max(most, peak), 0);
  }
}
