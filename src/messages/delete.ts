import { eq, gt, isNull, lte } from 'drizzle-orm'
import type { Actor } from '../platform/actor.js'
import { splitBySize } from '../platform/batches.js'
import { among, deleter, param, query, selector, type Transaction, updater } from '../platform/database/index.js'
import { nextTurn } from '../platform/turns.js'
import type { Message } from '../protocol/messages.js'
import { auditModeration, changeMessage, requireSenderOrModerator } from './change.js'
import type { Context } from './context.js'
import { recordDeletions } from './deletions.js'
import { hydrateMessage, type MessageRow, newestKey, rowsByIds, rowToMessage } from './load.js'
import { uncountMentions } from './mention-counts.js'
import { storeReaction } from './reactions.js'
import { refColumns, withExtensionSizes } from './sizes.js'
import { messages, reactions } from './tables.js'
import { uncountReplies } from './threads/replies.js'
import { addSummaries } from './threads/summaries.js'

const emptied = { text: '', links: null, details: null, awaitsCards: null, pinnedAt: null, replyToId: null }

const emptyRows = updater(messages, { ...emptied, deletedAt: param('now') }, among(messages.id, 'ids'))
const deleteReactions = deleter(reactions, among(reactions.messageId, 'ids'))
const sentBy = selector(
  refColumns,
  messages,
  gt(messages.key, param('after')),
  lte(messages.key, param('upTo')),
  eq(messages.senderId, param('userId')),
  isNull(messages.deletedAt),
)
const reactionsBy = query((orm) =>
  orm
    .select({ messageId: reactions.messageId, emoji: reactions.emoji, roomId: messages.roomId })
    .from(reactions)
    .innerJoin(messages, eq(messages.id, reactions.messageId))
    .where(eq(reactions.userId, param('userId')))
    .limit(500),
)

/** Removes the content of these messages from every table. What is left of each keeps its place and its `clientId`. */
export async function eraseContent(context: Context, tx: Transaction, rows: MessageRow[]): Promise<void> {
  const messageIds = rows.map((row) => row.id)
  const ids = JSON.stringify(messageIds)
  for (const extension of context.extensions) await extension.erase?.(tx, messageIds)
  for (const row of rows) await uncountMentions(tx, row)
  await deleteReactions(tx, { ids })
  await recordDeletions(
    tx,
    rows.filter((row) => row.threadId === null),
  )
  await emptyRows(tx, { ids, now: tx.now })
  await uncountReplies(tx, rows)
}

export async function deleteRows(context: Context, tx: Transaction, rows: MessageRow[]): Promise<Message[]> {
  await eraseContent(context, tx, rows)
  const deleted = rows.map((row) => rowToMessage({ ...row, ...emptied, deletedAt: tx.now }))
  await addSummaries(tx, deleted)
  for (const message of deleted) await context.events.append(tx, message.roomId, { type: 'message.deleted', message })
  return deleted
}

export function deleteMessage(context: Context, actor: Actor, id: string): Promise<Message> {
  return changeMessage(context, { actor, id, need: 'read' }, async (tx, row, access) => {
    requireSenderOrModerator(actor, row, access)
    if (row.deletedAt !== null) return hydrateMessage(context, tx, row)
    await auditModeration(tx, actor, row, 'message.delete')
    return (await deleteRows(context, tx, [row]))[0] as Message
  })
}

const scanStep = 1_000

/** Deletes all of a user's messages and reactions, a few at a time. If it is cut short, it can be run again. */
export async function eraseWrittenBy(context: Context, userId: string): Promise<void> {
  const { db } = context
  // An index by sender would cost every commit a page for each sender in it, so this rare job scans instead.
  const last = await newestKey(db)
  for (let after = 0; after < last; after += scanStep) {
    await nextTurn(userId)
    const found = await withExtensionSizes(context, db, await sentBy(db, { userId, after, upTo: after + scanStep }))
    for (const batch of splitBySize(found)) {
      await db.write(
        async (tx) => {
          const rows = await rowsByIds(tx, { ids: JSON.stringify(batch.map(({ id }) => id)) })
          await deleteRows(
            context,
            tx,
            rows.filter((row) => row.deletedAt === null),
          )
        },
        batch.map(({ roomId }) => roomId),
      )
    }
  }
  for (const extension of context.extensions) await extension.forgetUser?.(userId)
  for (let found = await reactionsBy(db, { userId }); found.length > 0; found = await reactionsBy(db, { userId })) {
    await db.write(
      async (tx) => {
        for (const { roomId, messageId, emoji } of found)
          await storeReaction(context, tx, roomId, { messageId, emoji, userId }, false)
      },
      found.map(({ roomId }) => roomId),
    )
  }
}
