/** Every error code, with the HTTP status that carries it. */
export const errorStatus = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  cursor_expired: 410,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  /** The database is locked, full or unreachable, or the server is stopping. The same request may succeed later. */
  unavailable: 503,
} as const

export type ErrorCode = keyof typeof errorStatus

/** Why the server closed a socket. A client should reconnect and resume after all but `unauthorized`. */
export const closeCode = {
  restarting: 1012,
  /** The token was revoked or has expired, or its user was disabled. Come back only with another token. */
  unauthorized: 4401,
  authTimeout: 4408,
  /** The client read too slowly and its buffer filled. */
  slowReader: 4413,
  tooManySockets: 4429,
} as const
