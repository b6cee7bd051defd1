import { indices } from '../ui/format.js';

/** Mean squares: −60 dBFS, and a little above the rounding noise of 16 bits. */
const AUDIBLE = 1e-6;
const ROUNDING = 1e-9;
/** A channel with less of its own than −50 dB is a mix of the others. */
const OWN_SHARE = 1e-5;
const LISTENING_SAMPLES = 8192;
/** Covariances need no more, and the page stays light with many channels. */
const STRIDE = 3;

/** Counts the channels that carry a signal of their own. Browsers copy and mix channels without saying so. */
export class Independence {
  private readonly products: number[][];
  private samples = 0;

  constructor(channelCount: number) {
    this.products = indices(channelCount).map(() => Array(channelCount).fill(0));
  }

  /** Only sound counts, so that a long silence does not wash out what was measured. */
  add(block: Float32Array[]): void {
    const samples = Math.ceil(block[0].length / STRIDE);
    if (!block.some((channel) => product(channel, channel) > AUDIBLE * samples)) return;
    for (const [i, row] of this.products.entries()) {
      for (let j = 0; j <= i; j++) row[j] += product(block[i], block[j]);
    }
    this.samples += samples;
  }

  /** The rank of the covariance, by elimination. Undefined until there has been enough sound. */
  count(): number | undefined {
    if (this.samples < LISTENING_SAMPLES) return undefined;
    const left = this.products.map((row) => [...row]);
    let rank = 0;
    for (let k = 0; k < left.length; k++) {
      if (left[k][k] <= Math.max(ROUNDING * this.samples, OWN_SHARE * this.products[k][k])) continue;
      rank++;
      for (let i = k + 1; i < left.length; i++) {
        for (let j = k + 1; j <= i; j++) left[i][j] -= (left[i][k] * left[j][k]) / left[k][k];
      }
    }
    return rank;
  }
}

function product(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let t = 0; t < one.length; t += STRIDE) sum += one[t] * other[t];
  return sum;
}
