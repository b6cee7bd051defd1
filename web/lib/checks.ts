// Checks on options, each with its one sentence.
import { UnbraidError } from './errors.js';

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

export function checkSettings(settings: unknown): void {
  if (typeof settings !== 'object' || settings === null)
    throw badOption(`The options must be an object, not ${String(settings)}.`);
}

export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal && typeof signal.aborted !== 'boolean')
    throw badOption("The option signal must be an AbortSignal, such as a controller's `signal`.");
}

/** `rest` is what was left after taking out every known setting, so that a misspelt one is not passed over. */
export function checkNoneLeft(rest: object, owner: string): void {
  const [unknown] = Object.entries(rest).find(([, value]) => value !== undefined) ?? [];
  if (unknown !== undefined) throw badOption(`${owner} takes no setting named ${unknown}.`);
}
