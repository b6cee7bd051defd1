// What is compared with what.
import type { SeparateOptions } from 'unbraid';
import type { Scene } from './scenes.js';

export interface Row {
  /** A method of `separate`, or `evaluate`. */
  ours: 'auxiva' | 'ilrma' | 'fastmnmf' | 'fastica' | 'auto' | 'evaluate';
  /** A package and its function, as peer.py knows them. */
  peer: string;
  /** The kind of audio that the benchmark makes for it. */
  audio: 'room' | 'gains';
  /** The least ratio of speeds to show, with up to four channels and with more. */
  floors: [number, number];
}

export const rows: Row[] = [
  { ours: 'auxiva', peer: 'pyroomacoustics auxiva', audio: 'room', floors: [10, 6] },
  { ours: 'ilrma', peer: 'pyroomacoustics ilrma', audio: 'room', floors: [6, 6] },
  { ours: 'fastmnmf', peer: 'pyroomacoustics fastmnmf2', audio: 'room', floors: [10, 10] },
  { ours: 'fastica', peer: 'scikit-learn FastICA', audio: 'gains', floors: [4, 4] },
  { ours: 'evaluate', peer: 'mir_eval bss_eval_sources', audio: 'room', floors: [20, 20] },
  { ours: 'auto', peer: 'pyroomacoustics fastmnmf2', audio: 'room', floors: [5, 5] },
];

/** Both sides report their fastest run, and stop repeating by the same rule. */
export const repeats = { mostRuns: 5, enoughSeconds: 2 };

/** A window of 128 ms. */
export function learning({ mixture }: Scene) {
  const hopSize = Math.round(0.032 * mixture.sampleRate);
  return { windowSize: 4 * hopSize, hopSize, iterations: 50 };
}

/** For `separate`; nothing for `evaluate`. */
export function optionsFor({ ours: method }: Row, scene: Scene): SeparateOptions | undefined {
  const sources = scene.references.channels.length;
  if (method === 'evaluate') return undefined;
  if (method === 'auto') return { method };
  return method === 'fastica' ? { method, sources } : { method, sources, ...learning(scene) };
}

export function peerCanRun({ ours }: Row, { mixture, references }: Scene): boolean {
  const spare = mixture.channels.length - references.channels.length;

  if (ours === 'ilrma') return spare === 0;
  return spare >= 0 || !(ours === 'auxiva' || ours === 'fastica');
}
