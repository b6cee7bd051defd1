import { type Audio, checkAudio } from '../audio.js';
import { UnbraidError } from '../errors.js';

/** What the core's memory holds with room to work: over two hours of one channel at 48 kHz. */
const MOST_SAMPLES = 4e8;

export function badOption(message: string): UnbraidError {
  return new UnbraidError('invalid-option', message);
}

export function checkNumber(name: string, value: unknown, low: number, high: number, step?: 1 | 2): void {
  if (typeof value === 'number' && value >= low && value <= high && (!step || value % step === 0)) return;
  const kind = step ? { 1: 'a whole number', 2: 'an even number' }[step] : 'a number';
  throw badOption(`${name} must be ${kind} from ${low} to ${high}, not ${String(value)}.`);
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (!choices.includes(value))
    throw badOption(`${name} must be one of ${choices.join(', ')}, not ${String(value)}.`);
}

/** `rest` is what was left after taking out every known setting, so that a misspelt one is not passed over. */
export function checkNoneLeft(rest: object, owner: string): void {
  const [unknown] = Object.entries(rest).find(([, value]) => value !== undefined) ?? [];
  if (unknown !== undefined) throw badOption(`${owner} takes no setting named ${unknown}.`);
}

export function checkSize(samples: number): void {
  if (samples <= MOST_SAMPLES) return;
  const millions = (count: number) => Math.ceil(count / 1e6);
  throw new UnbraidError(
    'too-large',
    `The job spans ${millions(samples)} million samples over all its tracks, and the limit is ${millions(MOST_SAMPLES)} million.`,
  );
}

/** Checks one piece of audio or a list of them, each named by `noun` and its number; gives the list. */
export function audioList(input: Audio | readonly Audio[], noun: string): Audio[] {
  const list: Audio[] = [input].flat();
  if (list.length === 0) throw new UnbraidError('invalid-audio', `No ${noun.toLowerCase()} was given.`);
  for (const [i, audio] of list.entries()) {
    checkAudio(audio, `${noun} ${i + 1}`);
    if (audio.channels[0].length === 0) throw new UnbraidError('too-short', `${noun} ${i + 1} is empty.`);
  }
  return list;
}

export function checkSameRate(audio: Audio, name: string, model: Audio, modelName: string): void {
  if (audio.sampleRate === model.sampleRate) return;
  throw new UnbraidError(
    'invalid-audio',
    `${name} has a sample rate of ${audio.sampleRate} Hz, but ${modelName} has ${model.sampleRate} Hz.`,
  );
}
