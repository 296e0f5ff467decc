import { systemUser } from '../accounts/index.js'
import type { Tail } from '../events/index.js'
import { bulkInserter, query, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { newId } from '../platform/ids.js'
import type { Link } from '../protocol/links.js'
import type { Mention, Message, Quote, SystemNotice } from '../protocol/messages.js'
import { wordNotice } from '../protocol/notices.js'
import { type CardChoices, plainLinks } from './cards.js'
import type { Context, Extension, Sending } from './context.js'
import { findOriginal, originalOrError, type Sent } from './idempotency.js'
import { type Details, detailsColumn, linkColumns, loadQuotes, type MessageRow, rowToMessage } from './load.js'
import { countMentions } from './mention-counts.js'
import { messages, type readMarks } from './tables.js'
import { findRoot, recordReply } from './threads/replies.js'
import { ordinalAt, othersWroteAfter, saveMarks } from './unread.js'

/** A message whose cards are resolved. */
export interface Ready extends Sending {
  links: Link[]
  summary?: string
  mentions?: Mention[]
  choices?: CardChoices
  /** The extensions that apply to it. */
  extensions: Extension[]
}

type Mark = typeof readMarks.$inferSelect

/** A room that a batch writes to. */
interface OpenRoom {
  /** Of its newest message. */
  ordinal: number
  tail: Tail
  /** How many of the batch's messages have been given a seq past `tail`. */
  placed: number
  /** How many of those are not thread replies, and so have an ordinal past `ordinal`. */
  counted: number
  /** By sender: sending reads the room up to the message sent. */
  marks: Map<string, Mark>
}

const ordinals = (): Map<string, number> => new Map()

/** A message that has passed its checks. */
interface Entry {
  ready: Ready
  room: OpenRoom
  row: Omit<MessageRow, 'key'>
  details: Details
  quote: Quote | undefined
  /** Set once it is stored. A duplicate never is. */
  message: Message | undefined
}

const insertRows = bulkInserter(messages, (insert) => insert.onConflictDoNothing(), 'key')
const deleteInserted = query((orm, dialect) =>
  orm.delete(messages).where(dialect.among(messages.id, 'ids')).returning({ id: messages.id }),
)

const senderKey = ({ actor, roomId }: Ready): string => `${actor.id} ${roomId}`

/** Checks each sender's right to write once, and opens the rooms of those who have it. */
async function admit(
  context: Context,
  tx: Transaction,
  batch: Ready[],
): Promise<{ open: Map<string, OpenRoom>; refusals: Map<string, AppError> }> {
  const senders = new Map<string, Ready>()
  for (const ready of batch) senders.set(senderKey(ready), ready)
  const refusals = new Map<string, AppError>()
  const roomIds = new Set<string>()
  await tx.each(senders, async ([key, { actor, roomId }]) => {
    try {
      await context.rooms.access(tx, actor, roomId, 'write')
      roomIds.add(roomId)
    } catch (error) {
      if (!(error instanceof AppError)) throw error
      refusals.set(key, error)
    }
  })
  const open = new Map<string, OpenRoom>()
  await tx.each(roomIds, async (roomId) => open.set(roomId, await openRoom(context, tx, roomId)))
  return { open, refusals }
}

/** Stores the sends that share a commit, in order. */
export async function storeMessages(context: Context, tx: Transaction, batch: Ready[]): Promise<(Sent | AppError)[]> {
  // Checked here and not only on arrival: the sender may have been removed or muted while the cards resolved.
  const { open, refusals } = await admit(context, tx, batch)
  const checked: (Entry | AppError)[] = []
  const entries: Entry[] = []
  for (const ready of batch) {
    const { roomId, draft } = ready
    try {
      if (refusals.size > 0 && refusals.has(senderKey(ready))) throw refusals.get(senderKey(ready))
      const room = open.get(roomId) as OpenRoom
      const quote = draft.replyToId === undefined ? undefined : await findQuote(tx, roomId, draft.replyToId)
      const threadId = draft.threadId === undefined ? null : await findRoot(tx, roomId, draft.threadId)
      for (const extension of ready.extensions) await extension.check?.(tx, ready)
      const entry = toEntry(ready, room, tx.now, quote, threadId)
      checked.push(entry)
      entries.push(entry)
    } catch (error) {
      if (!(error instanceof AppError)) throw error
      checked.push(error)
    }
  }

  await insert(context, tx, entries)
  const marks: Mark[] = []
  for (const room of open.values()) for (const mark of room.marks.values()) marks.push(mark)
  await saveMarks(tx, marks)

  const results: (Sent | AppError)[] = []
  for (const each of checked) {
    const ready = batch[results.length] as Ready
    if (each instanceof AppError) results.push(await originalOrError(each, context, tx, ready))
    else if (each.message) results.push({ message: each.message, created: true })
    else results.push((await findOriginal(context, tx, ready)) ?? seqTaken(each))
  }
  return results
}

/** Stores a message from linkroom itself. Its links get no cards. */
export async function storeNotice(
  context: Context,
  tx: Transaction,
  roomId: string,
  notice: SystemNotice,
): Promise<Message> {
  const text = wordNotice(notice, 'en') ?? notice.code
  const actor = { ...systemUser, admin: false, confined: true }
  const entry = toEntry(
    {
      actor,
      roomId,
      draft: { text, format: 'plain', notice },
      links: plainLinks({ text, format: 'plain' }),
      extensions: [],
    },
    await openRoom(context, tx, roomId),
    tx.now,
  )
  await insert(context, tx, [entry])
  return entry.message ?? seqTaken(entry)
}

function seqTaken({ row }: Entry): never {
  throw new Error(`Seq ${row.seq} of room ${row.roomId} has a message and no event`)
}

async function openRoom({ events }: Context, tx: Transaction, roomId: string): Promise<OpenRoom> {
  const tail = await events.tail(tx, roomId)
  const ordinal = tx.remembered(ordinals).get(roomId) ?? (await ordinalAt(tx, roomId, tail.seq))
  return { ordinal, tail, placed: 0, counted: 0, marks: new Map() }
}

async function findQuote(tx: Transaction, roomId: string, id: string): Promise<Quote> {
  const quote = (await loadQuotes(tx, [id], roomId)).get(id)
  if (!quote) throw new AppError('no_such_reply_target')
  return quote
}

function toEntry(ready: Ready, room: OpenRoom, now: number, quote?: Quote, threadId: string | null = null): Entry {
  const { actor, roomId, draft } = ready
  const notified = ready.extensions.flatMap((extension) => extension.notifies?.(draft) ?? [])
  const details = {
    mentions: ready.mentions,
    notified: notified.length > 0 ? notified : undefined,
    format: draft.format === 'chat' ? undefined : draft.format,
    summary: ready.summary,
    streaming: draft.streaming || undefined,
    attachments: draft.attachments,
    tree: draft.tree,
    calls: draft.calls,
    notice: draft.notice,
    data: draft.data,
    extended: ready.extensions.length > 0 || undefined,
    noCards: draft.preview === false || undefined,
    noCardFor: ready.choices?.noCardFor,
  }
  const { links, awaitsCards } = linkColumns(ready.links)
  const row = {
    id: newId(),
    roomId,
    seq: 0,
    ordinal: 0,
    senderId: actor.id,
    senderName: actor.name,
    senderKind: actor.kind,
    senderAvatar: actor.avatar,
    clientId: draft.clientId ?? null,
    createdAt: now,
    editedAt: null,
    editId: null,
    deletedAt: null,
    pinnedAt: null,
    replyToId: draft.replyToId ?? null,
    threadId,
    awaitsCards,
    details: detailsColumn(details),
    links,
    text: draft.streaming ? '' : draft.text,
  }
  return { ready, room, row, details, quote, message: undefined }
}

/** Gives each entry the next seq and ordinal of its room. */
function assignSeqs(entries: Entry[]): Entry['row'][] {
  for (const { room } of entries) room.placed = room.counted = 0
  return entries.map(({ room, row }) => {
    row.seq = room.tail.seq + ++room.placed
    row.ordinal = room.ordinal + (row.threadId === null ? ++room.counted : room.counted)
    return row
  })
}

async function insert(context: Context, tx: Transaction, entries: Entry[]): Promise<void> {
  // The unique index is what catches a repeated clientId, however duplicates race. Each rejected row leaves a gap
  // in the seqs, so the others are deleted and inserted again.
  if ((await insertRows(tx, assignSeqs(entries))) < entries.length) {
    const taken = await deleteInserted(tx, { ids: JSON.stringify(entries.map(({ row }) => row.id)) })
    const ids = new Set(taken.map(({ id }) => id))
    return insert(
      context,
      tx,
      entries.filter(({ row }) => ids.has(row.id)),
    )
  }
  for (const entry of entries) {
    const { ready, room, row, details, quote } = entry
    const message = rowToMessage(row, ready.links, details)
    if (quote) message.replyTo = quote
    entry.message = message
    room.tail.append({ type: 'message.created', message })
    room.ordinal = row.ordinal
    tx.remembered(ordinals).set(row.roomId, row.ordinal)
    const { seenSeq } = ready.draft
    if (row.threadId !== null) await recordReply(tx, row, row.threadId, seenSeq)
    else if (seenSeq === undefined || !(await othersWroteAfter(tx, row, seenSeq))) {
      room.marks.set(row.senderId, { roomId: row.roomId, userId: row.senderId, seq: row.seq, ordinal: row.ordinal })
    }
    if (details.mentions || details.notified) await countMentions(tx, row)
    for (const extension of ready.extensions) await extension.store?.(tx, ready, message)
  }
}
