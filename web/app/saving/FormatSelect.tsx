import type { BitDepth } from 'unbraid';
import { bitDepth } from './download.js';

export function FormatSelect() {
  return (
    <select
      aria-label="Download format"
      value={bitDepth.value}
      onChange={({ currentTarget }) => {
        bitDepth.value = Number(currentTarget.value) as BitDepth;
      }}
    >
      <option value={32}>WAV, 32-bit float</option>
      <option value={24}>WAV, 24-bit</option>
      <option value={16}>WAV, 16-bit</option>
    </select>
  );
}
