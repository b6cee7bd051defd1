/** Cross-fades in place: `track` begins as `previous`, and is its own again where that ends. */
export function blend(previous: Float32Array, track: Float32Array): void {
  for (let t = 0; t < previous.length; t++) {
    const share = (t + 0.5) / previous.length;
    track[t] = previous[t] + share * (track[t] - previous[t]);
  }
}
