import type { ErrorBody } from '../protocol/common.js'
import type { ErrorCode } from '../protocol/errors.js'
import type { Logger } from './log.js'

/** A refusal whose code and message go to the client. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Seconds. */
    readonly retryAfter?: number,
  ) {
    super(message)
  }
}

/** A fault that the operator can mend. The command line prints its message as one line, with no stack. */
export class OperatorError extends Error {}

/** The refusal that clients get while the database cannot serve. */
export function outageError(cause: string): AppError {
  return new AppError('unavailable', `The database is unavailable: ${cause}. Try again shortly.`, 1)
}

export interface ErrorContext {
  log: Logger
  db: { outage(error: unknown): string | undefined }
}

/** What a client is told of an error. The detail of an unexpected one stays in the log. */
export function errorBody(error: unknown, { log, db }: ErrorContext): ErrorBody {
  const outage = error instanceof AppError ? undefined : db.outage(error)
  if (outage) return errorBody(outageError(outage), { log, db })
  if (error instanceof AppError) return { code: error.code, message: error.message, retryAfter: error.retryAfter }
  log.error({ err: error }, 'unexpected error')
  return { code: 'internal', message: 'The server met an unexpected error; its log has the detail.' }
}

/** Quotes a client's value for an error message, at a bounded length. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value)
}
