import type { DestinationKindInfo, DestinationOptions, Recipient } from '../protocol/destinations.js'
import type { Bridge } from './bridge.js'
import type { Http } from './http.js'
import type { Json, Style } from './markup.js'
import type { Dialect } from './posts/dialect.js'
import type { AppSignIn } from './sign-in.js'

/** What a platform's folder exports. */
export interface ChatPlatform {
  /** One for each of its kinds of destination. */
  adapters: ((http: Http) => Adapter)[]
  /** Reads the posts that tools write for its robots. */
  dialect?: Dialect
}

/** A destination with its decrypted credentials. It must never be logged or returned. */
export type Endpoint = DestinationOptions & { id: string; origin: string; url: string; secret: string | null }

/**
 * - `retry`: a temporary failure.
 * - `unknown`: probably this message's fault, such as an unknown code; tried a few times, then given up.
 * - `throttled`: over a limit.
 * - `config`: every message to this destination would fail.
 * - `recipient`: every message to this one recipient would fail.
 * - `message`: only this message is at fault.
 * - `card`: the same, though it may be accepted without its mentions and images.
 */
export type FaultKind = 'retry' | 'unknown' | 'throttled' | 'config' | 'recipient' | 'message' | 'card'

export interface Fault {
  kind: FaultKind
  /** The platform's code and words. */
  error: string
  /** How long a throttle lasts, where that is known. */
  waitMs?: number
}

/** How long to wait after a month's quota is spent. */
export const quotaWaitMs = 6 * 3_600_000

export type Outcome = Fault | { kind: 'sent'; cardId?: string; recipientId?: string; error?: string }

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
  /** Each recipient gets a card that can be changed later, and not one of a batch. */
  singly?: boolean
  /** For an adapter with `threads`: pairs of a recipient's id and the message there in whose thread the card goes. */
  threadRoots?: [string, string][]
  /** For an adapter that `sendsPictures`. `load` gives nothing for a picture that is gone. */
  pictures?: { id: string; load(): Promise<Picture | undefined> }[]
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
  /** What the kind takes. Validation and the admin form follow it. */
  info: DestinationKindInfo
  /** The hosts on which cards are in English by default. */
  englishHosts?: RegExp
  /** Throws an `AppError` for a URL or secret that it cannot use, and returns the URL to store. */
  check?(url: URL, secret: string | null): string
  /** Makes the secret of a destination that was given none. It goes with `info.makesSecret`. */
  newSecret?(): string
  /** Its platform's, which `createAdapters` sets. */
  dialect?: Dialect
  /** The robot's limits. */
  windows: Window[]
  /** What the platform counts calls by. */
  robot(target: Pick<Endpoint, 'id' | 'url' | 'appId'>): string
  /** Absent where the event itself is sent. */
  cards?: {
    /** By the destination's `format`. */
    styles: { card: Style; text?: Style }
    /** Whether a sent card can be changed in place. */
    updatable?: boolean
    /** Whether a sent card can be taken back, though not changed. `Job.cardIds` are then the cards to recall. */
    recallable?: boolean
    /** Whether a card can go in the thread of another message. A sent card's outcome then has its `recipientId`. */
    threads?: boolean
    /** Whether a message's pictures follow its card, in a call each. */
    sendsPictures?: boolean
    fits(content: Json): boolean
    /** Resolves to the image's key, or to undefined if the platform would not take it. */
    upload?(target: Endpoint, picture: Picture): Promise<string | undefined>
  }
  /** For an app that can also listen. */
  bridge?: Bridge
  /** For an app with a bridge that people can also sign in with. */
  signIn?: AppSignIn
  /** The calls that are still needed. */
  calls(target: Endpoint, job: Job): Call[]
}

/** For a destination that takes everything in one call. */
export function oneCall(job: Job, send: Call['send']): Call[] {
  return job.done.has('all') ? [] : [{ covers: ['all'], send }]
}

/** Turns lists of codes into a look-up. */
export function codeTable(lists: Partial<Record<FaultKind, number[]>>): Map<number, FaultKind> {
  return new Map(Object.entries(lists).flatMap(([kind, codes]) => codes.map((code) => [code, kind as FaultKind])))
}
