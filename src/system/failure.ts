/** A fault that a person can mend. The command line prints it as a message, never as a stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    /** What to do about it. */
    readonly help?: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}

/** The `errno` name of a failed system call. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
