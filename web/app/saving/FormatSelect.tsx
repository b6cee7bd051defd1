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
      <option value={32}>Float WAV</option>
      <option value={24}>24-bit WAV</option>
      <option value={16}>16-bit WAV</option>
    </select>
  );
}
