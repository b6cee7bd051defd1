// Makes 500 calls in a process of their own, and prints how they ended and the resident bytes after each.
import { separate } from 'unbraid';
import { randomNumbers, scene } from './signals.js';

const { mix } = scene({ seconds: 0.5 });
const options = { method: 'cacgmm', sources: 2, iterations: 2 };
// Sixteen channels at 32 windows per sample need more than the 2 GB that a worker has.
const noise = Float32Array.from({ length: 5e5 + 16 }, randomNumbers(1));
const huge = { channels: Array.from({ length: 16 }, (_, m) => noise.slice(m, m + 5e5)), sampleRate: 192000 };

function makeCall(call) {
  if (call % 125 === 31) return separate(huge, { ...options, windowSize: 64, hopSize: 2, threads: 1 });
  if (call % 20 === 5)
    return separate(mix, { ...options, iterations: 10000, signal: AbortSignal.timeout(5) });
  return separate(mix, call % 20 === 15 ? { sources: 99 } : options);
}

const outcomes = {};
const resident = [];
for (let call = 0; call < 500; call++) {
  const outcome = await makeCall(call).then(
    ({ sources }) => `${sources.length} sources`,
    ({ code }) => code,
  );
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  if (call % 20 === 0) globalThis.gc();
  resident.push(process.memoryUsage.rss());
}
console.log(JSON.stringify({ outcomes, resident }));
