import { eq, isNull, lt } from 'drizzle-orm'
import { guestById } from '../accounts/index.js'
import type { InboundMessage } from '../chat-platforms/bridge.js'
import type { Extension, Origin, Sending } from '../messages/index.js'
import { sentCards } from '../mirror/tables.js'
import {
  among,
  deleter,
  finder,
  inserter,
  param,
  type Reader,
  selector,
  type Transaction,
  updater,
} from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import type { Message } from '../protocol/messages.js'
import type { Context } from './context.js'
import { findIdentity } from './identities.js'
import { roomGuests, inboundMessages as table } from './tables.js'

/** Longer than Lark repeats an event, and than a deletion waits in the outbox, which must not echo it either. */
const keptMs = 8 * 24 * 3_600_000

const insertRow = inserter(table)
const insertGuest = inserter(roomGuests)
export const findInbound = finder(table, 'roomId', 'externalId')
const rowsOf = finder(table, among(table.messageId, 'ids'))
const expire = updater(table, { expiresAt: param('at') }, among(table.messageId, 'ids'))
export const deleteExpiredInbound = deleter(table, lt(table.expiresAt, param('now')))
const shownBy = selector(
  { messageId: sentCards.messageId },
  sentCards,
  eq(sentCards.cardId, param('externalId')),
  isNull(sentCards.payloadId),
)

/** Records that a message is never to enter the room. It resolves to 0 if the message is known already. */
export function keepOut(
  tx: Transaction,
  roomId: string,
  { via, chatId, externalId }: Pick<Origin, 'via' | 'chatId' | 'externalId'>,
): Promise<number> {
  return insertRow(tx, { roomId, via, chatId, externalId, messageId: null, fromGuest: 0, expiresAt: tx.now + keptMs })
}

/** The chat that each of these messages came from and its id there, if it came over a bridge. */
export async function originsOf(
  from: Reader,
  messageIds: string[],
): Promise<Map<string, Pick<Origin, 'chatId' | 'externalId'>>> {
  const rows = await rowsOf(from, { ids: JSON.stringify(messageIds) })
  return new Map(rows.map((row) => [row.messageId as string, row]))
}

/** The room's message that one of these platform messages is, or is the card of. */
async function findRepliedTo({ db, messages }: Context, roomId: string, ids: string[]): Promise<Message | undefined> {
  for (const externalId of ids) {
    const row = (await findInbound.first(db, { roomId, externalId })) ?? (await shownBy.first(db, { externalId }))
    const found = row?.messageId ? (await messages.load(db, [row.messageId])).get(row.messageId) : undefined
    if (found?.roomId === roomId) return found
  }
  return undefined
}

/** What a platform's message quotes, and the thread that it joins. A quote of a thread's reply joins that thread. */
export async function placeOf(
  context: Context,
  roomId: string,
  { replyTo, inThread }: InboundMessage,
): Promise<{ replyToId?: string; threadId?: string }> {
  const parent = await findRepliedTo(context, roomId, replyTo)
  // A deleted message cannot begin a thread.
  const joins = inThread && parent && (!parent.deletedAt || parent.replyCount !== undefined)
  return joins ? { threadId: parent.id } : { replyToId: parent?.id, threadId: parent?.threadId }
}

const checkedSenders = (): Set<string> => new Set()
const listedGuests = (): Set<string> => new Set()

/** Refuses a sender who has been linked, unlinked or erased since their message came. */
async function checkSender({ rooms }: Context, tx: Transaction, { actor, roomId, draft }: Sending): Promise<void> {
  const { userId, guestId, formerUserId } = await findIdentity(tx, draft.origin as Origin)
  const erased = actor.guest && !(await guestById.first(tx, { id: actor.id }))
  if (erased || actor.id !== (userId ?? guestId)) throw new AppError('identity_changed')
  // A mute or a ban holds for the person, whichever of their users it was given to.
  for (const id of [guestId, formerUserId]) {
    if (id && id !== actor.id) await rooms.access(tx, { ...actor, id, guest: true }, roomId, 'write')
  }
}

/** Stores a message's origin in the transaction of its send, and gives it `via`. */
export function bridgedMessages(context: Context): Extension {
  return {
    applies: ({ origin }) => origin !== undefined,
    async check(tx, sending) {
      const { actor, roomId, draft } = sending
      const origin = draft.origin as Origin
      if (await findInbound.first(tx, { roomId, externalId: origin.externalId })) throw new AppError('already_bridged')
      const key = `${roomId} ${origin.app} ${origin.platformId} ${actor.id}`
      if (tx.local(checkedSenders).has(key)) return
      await checkSender(context, tx, sending)
      tx.local(checkedSenders).add(key)
    },
    async store(tx, { actor, roomId, draft }, message) {
      const { via, chatId, externalId } = draft.origin as Origin
      const fromGuest = actor.guest ? 1 : 0
      await insertRow(tx, { roomId, via, chatId, externalId, messageId: message.id, fromGuest, expiresAt: null })
      const [listed, key] = [tx.local(listedGuests), `${roomId} ${actor.id}`]
      if (actor.guest && !listed.has(key)) await insertGuest(tx, { roomId, userId: actor.id })
      listed.add(key)
      Object.assign(message, { via }, actor.guest && { guest: true })
    },
    async load(from, messages) {
      const byId = new Map(messages.map((message) => [message.id, message]))
      for (const { messageId, via, fromGuest } of await rowsOf(from, { ids: JSON.stringify([...byId.keys()]) })) {
        Object.assign(byId.get(messageId as string) ?? {}, { via }, fromGuest && { guest: true })
      }
    },
    async erase(tx, messageIds) {
      await expire(tx, { ids: JSON.stringify(messageIds), at: tx.now + keptMs })
    },
  }
}
