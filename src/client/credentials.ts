import { LinkroomError } from './error.js'

/** A token, or a function that gives a fresh one each time it is called. */
export type TokenSource = string | (() => string | Promise<string>)

const renewAheadMs = 60_000
const shortestRenewalMs = 250
const longestTimerMs = 2 ** 31 - 1

/** The current token, shared by the socket and REST calls. With no source it is `undefined`: a cookie stands in. */
export class Credentials {
  readonly #source: TokenSource | undefined
  #current: Promise<string | undefined> | undefined
  #staleAt = Number.POSITIVE_INFINITY

  constructor(source: TokenSource | undefined) {
    this.#source = source
  }

  get renewable(): boolean {
    return typeof this.#source === 'function'
  }

  /** Milliseconds until the token should be renewed, if it ever should. */
  get renewIn(): number | undefined {
    if (this.#staleAt === Number.POSITIVE_INFINITY) return undefined
    return Math.min(Math.max(this.#staleAt - Date.now(), 0), longestTimerMs)
  }

  /** The token in hand, unless it is about to expire or is the `refused` one. */
  current(refused?: Promise<string | undefined>): Promise<string | undefined> {
    return this.#current && this.#current !== refused && Date.now() < this.#staleAt ? this.#current : this.renew()
  }

  renew(): Promise<string | undefined> {
    const asked = this.#ask()
    this.#current = asked
    this.#staleAt = Number.POSITIVE_INFINITY
    asked.then(
      (token) => {
        if (this.#current === asked && token && this.renewable) this.#staleAt = staleAt(token)
      },
      () => {
        if (this.#current === asked) this.#current = undefined
      },
    )
    return asked
  }

  async #ask(): Promise<string | undefined> {
    const source = this.#source
    if (source === undefined) return undefined
    const token: unknown = typeof source === 'function' ? await source() : source
    // Checked here because `fetch` would quote a bad header, token and all, in its error.
    if (typeof token === 'string' && /^[ -~]+$/.test(token.trim())) return token.trim()
    throw new LinkroomError({ code: 'unauthorized', message: 'A token is a string of ASCII characters, on one line.' })
  }
}

/** When to replace a JWT. One that seems expired on arrival means a wrong clock here, so the server is left to say. */
function staleAt(token: string): number {
  const left = expiryOf(token) - Date.now()
  const wait = Math.max(left / 2, left - renewAheadMs)
  return wait >= shortestRenewalMs ? Date.now() + wait : Number.POSITIVE_INFINITY
}

function expiryOf(token: string): number {
  try {
    const claims = (token.split('.')[1] ?? '').replaceAll('-', '+').replaceAll('_', '/')
    return JSON.parse(atob(claims)).exp * 1000
  } catch {
    return Number.NaN
  }
}
