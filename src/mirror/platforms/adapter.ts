import type { Recipient } from '../../protocol/mirror.js'
import type { Target } from '../destination.js'
import type { Style } from '../styles.js'
import type { Json } from '../template/values.js'

/**
 * - `retry`: may pass by itself.
 * - `unknown`: a code that we do not know; tried a few times, then given up.
 * - `throttled`: over a limit.
 * - `config`: every message to this destination would fail.
 * - `recipient`: every message to this one recipient would fail.
 * - `message`: only this message is at fault.
 * - `card`: the same, though it may pass without its mentions and images.
 */
export type FaultKind = 'retry' | 'unknown' | 'throttled' | 'config' | 'recipient' | 'message' | 'card'

export interface Fault {
  kind: FaultKind
  /** The platform's code and words. */
  error: string
  /** How long a throttle lasts, where that is known. */
  waitMs?: number
}

export type Outcome = Fault | { kind: 'sent'; cardId?: string; error?: string }

/** At most `calls` in any `ms`. */
export interface Window {
  calls: number
  ms: number
}

export interface Pace {
  key: string
  /** Shortest first. */
  windows: Window[]
}

export interface Job {
  /** The idempotency key. */
  key: string
  /** In place of the destination's own. */
  recipients?: Recipient[]
  /** Cards to change, in place of sending one. */
  cardIds?: string[]
  /** What earlier calls have covered. */
  done: ReadonlySet<string>
}

/** One HTTP call, signed when it is made. */
export interface Call {
  /** Whom it reaches. */
  covers: string[]
  /** A limit beside the robot's. */
  pace?: Pace
  send(content: Json): Promise<Outcome>
}

export interface Picture {
  bytes: Uint8Array
  contentType: string
}

/** What differs between the kinds of destination. */
export interface Adapter {
  /** The robot's limits. */
  windows: Window[]
  /** What the platform counts calls by. */
  robot(target: Pick<Target, 'id' | 'url' | 'appId'>): string
  /** Absent where the event itself is sent. */
  cards?: {
    style(target: Target): Style
    fits(content: Json): boolean
    /** Resolves to the image's key, or to undefined if the platform would not take it. */
    upload?(target: Target, picture: Picture): Promise<string | undefined>
  }
  /** The calls that are still needed. */
  calls(target: Target, job: Job): Call[]
}

/** For a destination that takes everything in one call. */
export function oneCall(job: Job, send: Call['send']): Call[] {
  return job.done.has('all') ? [] : [{ covers: ['all'], send }]
}

/** Turns lists of codes into a look-up. */
export function codeTable(lists: Partial<Record<FaultKind, number[]>>): Map<number, FaultKind> {
  return new Map(Object.entries(lists).flatMap(([kind, codes]) => codes.map((code) => [code, kind as FaultKind])))
}
