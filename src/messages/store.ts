import { and, eq } from 'drizzle-orm'
import { systemUser } from '../accounts/index.js'
import type { Tail } from '../events/index.js'
import { everyColumn, param, query, type Reader, statement, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { newId } from '../platform/ids.js'
import { quoteOf } from '../protocol/apply-event.js'
import type { Link } from '../protocol/links.js'
import type { Message, Quote } from '../protocol/messages.js'
import { cardChoices, plainLinks } from './cards.js'
import type { Context, Sending } from './context.js'
import { bareMessage, type Details, detailsColumn, linkColumns, rowById, selectMessages, wholeMessage } from './load.js'
import { countMentions, findMentions, mayMention } from './mentions.js'
import { messages, type readMarks } from './tables.js'
import { ordinalAt, saveMarks } from './unread.js'

/** A message whose cards are resolved. */
export interface Ready extends Sending {
  links: Link[]
}

export interface Sent {
  message: Message
  /** False when `message` is an earlier one with the same `clientId`. */
  created: boolean
}

/** What one batch knows of a room, so that its messages share the look-ups. */
interface OpenRoom {
  tail: Tail
  ordinal: number
  admitted: Set<string>
  /** Sending reads the room up to the message sent. */
  marks: Map<string, typeof readMarks.$inferSelect>
}

const insertMessage = statement((orm) =>
  orm.insert(messages).values(everyColumn(messages, 'key')).onConflictDoNothing(),
)
const rowByClientId = query((orm) =>
  selectMessages(orm).where(
    and(
      eq(messages.clientId, param('clientId')),
      eq(messages.senderId, param('senderId')),
      eq(messages.roomId, param('roomId')),
    ),
  ),
)

/** The stored message of which this one is a copy. */
export async function findOriginal(
  context: Context,
  from: Reader,
  { actor, roomId, draft }: Sending,
): Promise<Sent | undefined> {
  if (!draft.clientId) return undefined
  const row = await rowByClientId.first(from, { clientId: draft.clientId, senderId: actor.id, roomId })
  return row && { message: await wholeMessage(context, from, row), created: false }
}

export function isExtended({ task, fileIds }: Sending['draft']): boolean {
  return task !== undefined || (fileIds !== undefined && fileIds.length > 0)
}

/** Stores the sends that share a commit, in order. */
export async function storeMessages(context: Context, tx: Transaction, batch: Ready[]): Promise<(Sent | AppError)[]> {
  const open = new Map<string, OpenRoom>()
  const results: (Sent | AppError)[] = []
  for (const ready of batch) {
    const { actor, roomId, draft } = ready
    let room = open.get(roomId)
    let quote: Quote | undefined
    try {
      // Checked here and not only on arrival: the sender may have been removed or muted while the cards resolved.
      if (!room?.admitted.has(actor.id)) await context.rooms.access(tx, actor, roomId, 'write')
      if (draft.replyToId !== undefined) quote = await findQuote(tx, roomId, draft.replyToId)
      if (isExtended(draft)) for (const extension of context.extensions) await extension.check?.(tx, ready)
    } catch (error) {
      if (!(error instanceof AppError)) throw error
      // A copy of a stored message is acknowledged, though it would be refused if it were new.
      results.push((await findReadableOriginal(context, tx, ready)) ?? error)
      continue
    }
    if (!room) {
      room = await openRoom(context, tx, roomId)
      open.set(roomId, room)
    }
    room.admitted.add(actor.id)
    results.push(await insert(context, tx, room, ready, quote))
  }
  await saveMarks(
    tx,
    [...open.values()].flatMap((room) => [...room.marks.values()]),
  )
  return results
}

/** Stores a message from linkroom itself. Its links get no cards. */
export async function storeNotice(context: Context, tx: Transaction, roomId: string, text: string): Promise<Message> {
  const ready = {
    actor: { ...systemUser, admin: false, confined: true },
    roomId,
    draft: { text },
    links: plainLinks(text),
  }
  return (await insert(context, tx, await openRoom(context, tx, roomId), ready, undefined)).message
}

async function findReadableOriginal(context: Context, tx: Transaction, ready: Ready): Promise<Sent | undefined> {
  try {
    await context.rooms.access(tx, ready.actor, ready.roomId, 'read')
  } catch (error) {
    if (error instanceof AppError) return undefined
    throw error
  }
  return findOriginal(context, tx, ready)
}

async function openRoom({ events }: Context, tx: Transaction, roomId: string): Promise<OpenRoom> {
  const tail = await events.tail(tx, roomId)
  return { tail, ordinal: await ordinalAt(tx, roomId, tail.seq), admitted: new Set(), marks: new Map() }
}

async function findQuote(tx: Transaction, roomId: string, id: string): Promise<Quote> {
  const row = await rowById.first(tx, { id })
  if (row?.roomId !== roomId) throw new AppError('not_found', 'replyToId is not a message in this room.')
  return quoteOf(bareMessage(row))
}

async function insert(
  context: Context,
  tx: Transaction,
  room: OpenRoom,
  ready: Ready,
  quote: Quote | undefined,
): Promise<Sent> {
  const { actor, roomId, draft, links } = ready
  const { noCards, noCardFor } = cardChoices(draft)
  const details: Details = {
    mentions: mayMention(draft.text) ? await findMentions(tx, roomId, draft.text, links) : undefined,
    attachments: draft.attachments,
    extended: isExtended(draft) || undefined,
    noCards,
    noCardFor,
  }
  const stored = linkColumns(links)
  const row = {
    id: newId(),
    roomId,
    seq: room.tail.seq + 1,
    ordinal: room.ordinal + 1,
    senderId: actor.id,
    senderName: actor.name,
    senderKind: actor.kind,
    clientId: draft.clientId ?? null,
    createdAt: tx.now,
    editedAt: null,
    editId: null,
    deletedAt: null,
    pinnedAt: null,
    replyToId: draft.replyToId ?? null,
    awaitsCards: stored.awaitsCards,
    details: detailsColumn(details),
    links: stored.links,
    text: draft.text,
  }
  // The unique index is what catches a repeated clientId, however the copies race.
  if ((await insertMessage(tx, row)) === 0) {
    const original = await findOriginal(context, tx, ready)
    if (original) return original
    throw new Error(`Seq ${row.seq} of room ${roomId} is taken`)
  }
  room.ordinal = row.ordinal
  room.marks.set(actor.id, { roomId, userId: actor.id, seq: row.seq, ordinal: row.ordinal })
  const message = bareMessage(row, links, details)
  if (quote) message.replyTo = quote
  room.tail.append({ type: 'message.created', message })
  if (details.mentions) await countMentions(tx, row)
  if (details.extended) for (const extension of context.extensions) await extension.store?.(tx, ready, message)
  return { message, created: true }
}
