export type ErrorCode =
  | 'invalid-option'
  | 'invalid-audio'
  | 'unreadable-file'
  | 'mono'
  | 'silent'
  | 'too-short'
  | 'too-large'
  | 'too-many-sources'
  | 'out-of-memory'
  | 'cancelled'
  | 'load-failed'
  | 'internal';

/** Every failure of the library: a code for programs, and one plain sentence for people. */
export class UnbraidError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    // Code written for fetch and its kin knows a cancellation by this name.
    this.name = code === 'cancelled' ? 'AbortError' : 'UnbraidError';
    this.code = code;
  }
}

export function cancellation(signal?: AbortSignal): UnbraidError {
  return new UnbraidError('cancelled', 'The job was cancelled.', { cause: signal?.reason });
}

export function loadFailure(what: string, cause: unknown): UnbraidError {
  const reason = (cause instanceof Error ? cause.message : String(cause)).replace(/\.$/, '');
  return new UnbraidError('load-failed', `${what}: ${reason}.`, { cause });
}
