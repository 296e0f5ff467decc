// What an app platform gives `src/bridge`: a connection that pushes events, and those events in one shape.

import type { Language, Recipient } from '../protocol/destinations.js'
import type { Block, Inline } from '../protocol/rich/tree.js'
import type { Via } from '../protocol/via.js'
import type { Endpoint, Fault, Outcome } from './adapter.js'
import type { Reply } from './http.js'
import type { Json } from './markup.js'
import { type Loose, objectOf } from './posts/loose.js'

export interface InboundFile {
  kind: 'picture' | 'file' | 'video' | 'audio'
  /** '' where the platform gives none. */
  name: string
  /** The reply has a `body` if it succeeded. */
  download(): Promise<Reply | Fault>
}

export type UnsupportedKind = 'sticker' | 'card' | 'forwarded' | 'location' | 'contact' | 'event' | 'folder' | 'other'

export interface Content {
  /** Mentions of people are `mentionOf` nodes. */
  tree: Block[]
  /** Whether the tree is more than lines of text. */
  rich?: boolean
  files?: InboundFile[]
  /** What cannot come across, with its title or the platform's name for its type. */
  unsupported?: { kind: UnsupportedKind; label: string }
  /** People who are mentioned, where the platform does not say where in the text. */
  mentionedIds?: string[]
}

export interface InboundMessage extends Content {
  type: 'message'
  /** The same in every repeat. */
  id: string
  chat: { id: string; direct: boolean; name?: string }
  sender: { id: string; name?: string }
  /** Whether it is in a direct chat with the app, or mentions the app. */
  addressed: boolean
  /** The message that it replies to, as an `id` or a sent card's `cardId`. */
  replyTo: string[]
  /** Whether it is in the thread of that message, and does not just quote it. */
  inThread?: boolean
  /** Sends its sender a plain text. */
  answer(text: string): Promise<Outcome>
}

export interface InboundRecall {
  type: 'recall'
  id: string
  chatId: string
}

export interface InboundDecision {
  type: 'decision'
  senderId: string
  taskId: string
  /** Of the task's message, as the card showed it. */
  editedAt?: string
  status: 'approved' | 'rejected'
  opinion: string
}

export type Inbound = InboundMessage | InboundRecall | InboundDecision

/** Shown to whoever pressed a button. */
export interface Toast {
  ok: boolean
  text: string
}

/** What a session may do with its connection. */
export interface Wire {
  send(frame: string | Uint8Array): void
  /** Resolves once the event is on disk, and rejects if the platform should push it again. Call it in order. */
  handle(event: Inbound): Promise<Toast | undefined>
  /** Records a fault that does not end the connection. */
  report(error: string): void
  /** Opens a new connection in place of this one. */
  renew(): void
}

/** One connection's protocol. */
export interface Session {
  /** It holds a ticket, and must never be logged. */
  url: string
  /** How often the connection is pinged. One that is silent for two such spans is dead. */
  heartbeatMs: number
  /** The protocol's own ping, sent beside the WebSocket's. */
  ping?: Uint8Array
  receive(frame: string | Uint8Array, wire: Wire): Promise<void>
}

export interface Group {
  id: string
  name: string
}

/** The words of Approve and Reject on one task's card. */
export interface DecisionButtons {
  taskId: string
  editedAt?: string
  /** `command` does the same when it is sent to the app as a message. */
  buttons: { status: InboundDecision['status']; label: string; command: string }[]
  opinionLabel: string
  /** How to give an opinion by typing. */
  opinionHint: string
}

export interface Bridge {
  via: Via
  name: Record<Language, string>
  groupType: Recipient['type']
  personType: Recipient['type']
  /** Asks for the address of a new connection. */
  open(app: Endpoint): Promise<Session | Fault>
  /** For a platform whose messages do not carry their sender's name. */
  nameOf?(app: Endpoint, personId: string, chatId: string): Promise<string | undefined>
  /** The groups that the app is in, where the platform lists them. */
  groups?(app: Endpoint): Promise<Group[] | Fault>
  /** The platform's names of the permissions that a bridge needs and the app lacks. */
  missingPermissions(app: Endpoint): Promise<string[] | Fault>
  /** Adds the buttons to a finished card. */
  withButtons(card: Json, decision: DecisionButtons): Json
}

export function mentionOf(platform: Via, id: string, name: string): Inline {
  return { type: 'mention', text: `@${name}`, call: { platform, kind: 'user', id } }
}

/** A JSON object, or an empty one for anything else. */
export function parseObject(json: unknown): Loose {
  try {
    return objectOf(JSON.parse(String(json)))
  } catch {
    return {}
  }
}
