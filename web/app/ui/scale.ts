/** Maps values to pixels. */
export type Scale = (value: number) => number;

export const scaleOf =
  ([low, high]: number[], [first, last]: number[]): Scale =>
  (value) =>
    first + ((value - low) * (last - first)) / (high - low);
