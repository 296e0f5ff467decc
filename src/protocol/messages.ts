import { type Static, Type } from '@sinclair/typebox'
import { Id, Input, Nullable, Seq, Time, UserRef } from './common.js'
import { FileInfo } from './files.js'
import { Attachment } from './hooks.js'
import { limits } from './limits.js'
import { Link } from './links.js'
import { Task, TaskDraft } from './tasks.js'

export const Mention = Type.Object({
  userId: Id,
  start: Type.Integer(),
  end: Type.Integer({ description: 'text.slice(start, end) is the mention as typed, with its @' }),
})
export type Mention = Static<typeof Mention>

export const Reaction = Type.Object({ emoji: Type.String(), userIds: Type.Array(Id) })
export type Reaction = Static<typeof Reaction>

export const Quote = Type.Object({
  id: Id,
  seq: Seq,
  sender: UserRef,
  text: Type.String({ description: "The start of the quoted message as it is now; '' once deleted" }),
  deleted: Type.Boolean(),
})
export type Quote = Static<typeof Quote>

export const Message = Type.Object({
  id: Id,
  roomId: Id,
  seq: Type.Integer({ description: 'The seq of the event that created it' }),
  sender: UserRef,
  clientId: Nullable(Type.String()),
  text: Type.String({ description: "Exactly as sent; '' once deleted" }),
  links: Type.Array(Link),
  createdAt: Time,
  editedAt: Type.Optional(Time),
  deletedAt: Type.Optional(Time),
  pinnedAt: Type.Optional(Time),
  replyTo: Type.Optional(Quote),
  mentions: Type.Optional(Type.Array(Mention)),
  reactions: Type.Optional(Type.Array(Reaction)),
  files: Type.Optional(Type.Array(FileInfo)),
  attachments: Type.Optional(Type.Array(Attachment)),
  task: Type.Optional(Task),
})
export type Message = Static<typeof Message>

// The length of text is checked by hand: JSON Schema counts code points, and the limit is in UTF-16 units.
export const Text = Type.String({ description: `At most ${limits.textLength} UTF-16 units` })

const cardChoices = {
  preview: Type.Optional(Type.Boolean({ description: '`false` gives no link a card' })),
  skipPreviews: Type.Optional(
    Type.Array(Type.String({ maxLength: 4096 }), { maxItems: 20, description: 'Links that get no card' }),
  ),
}

export const Draft = Input({
  text: Text,
  clientId: Type.Optional(Nullable(Type.String({ minLength: 1, maxLength: 200, description: 'An idempotency key' }))),
  ...cardChoices,
  replyToId: Type.Optional(Id),
  fileIds: Type.Optional(Type.Array(Id, { maxItems: limits.filesPerMessage, uniqueItems: true })),
  task: Type.Optional(TaskDraft),
})
export type Draft = Static<typeof Draft>

export const Edit = Input({ text: Text, ...cardChoices })
export type Edit = Static<typeof Edit>
