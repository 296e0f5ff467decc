import { eq, isNull } from 'drizzle-orm'
import type { Job } from '../../chat-platforms/adapter.js'
import { param, selector } from '../../platform/database/index.js'
import { quoteOf } from '../../protocol/apply-event.js'
import type { RoomEvent } from '../../protocol/events.js'
import type { Context } from '../context.js'
import type { Target } from '../destination.js'
import { sentCards } from '../tables.js'
import type { Item } from './items.js'

const ownCards = selector(
  { recipientId: sentCards.recipientId, cardId: sentCards.cardId },
  sentCards,
  eq(sentCards.messageId, param('rootId')),
  'destinationId',
  isNull(sentCards.payloadId),
)

/** By recipient, the platform's message that stands for a root: its card, or the original that came over a bridge. */
async function findRoots({ db, bridge }: Context, target: Target, rootId: string): Promise<Map<string, string>> {
  const cards = await ownCards(db, { rootId, destinationId: target.id })
  const roots = new Map(cards.flatMap(({ recipientId, cardId }) => (recipientId ? [[recipientId, cardId]] : [])))
  const original = (await bridge?.originsOf(db, [rootId]))?.get(rootId)
  return original ? roots.set(original.chatId, original.externalId) : roots
}

/**
 * Places the card of a thread's reply: under its root for each recipient who has that, where the platform has threads.
 * If any recipient gets it in the chat itself, it quotes the root.
 */
export async function placeInThread(
  context: Context,
  target: Target,
  { event, row, type, recipients = target.recipients }: Item,
): Promise<{ event?: RoomEvent; threadRoots?: Job['threadRoots'] }> {
  if (!type || !event || !('message' in event) || !event.message?.threadId) return { event }
  const { threadId, replyTo, deletedAt } = event.message
  const threaded = context.adapters[target.kind].cards?.threads && row.mode !== 'personal'
  const roots = threaded ? await findRoots(context, target, threadId) : undefined
  const threadRoots = roots && [...roots]
  if (replyTo || deletedAt || (roots && recipients.every(({ id }) => roots.has(id)))) return { event, threadRoots }
  const root = (await context.messages.load(context.db, [threadId])).get(threadId)
  return { event: { ...event, message: { ...event.message, replyTo: root && quoteOf(root) } }, threadRoots }
}

/** A line of a digest can neither go in a platform's thread nor begin one. */
export function needsOwnCard({ adapters }: Context, target: Target, event: RoomEvent): boolean {
  if (!adapters[target.kind].cards?.threads || !('message' in event)) return false
  return Boolean(event.message.threadId ?? event.message.replyCount)
}

/** A root's `lastReply` is another message's text, which the mirror may not select and a deletion would not reach. */
export function dropLastReplies(events: Iterable<RoomEvent>): void {
  for (const event of events) {
    if (!('message' in event)) continue
    delete event.message?.lastReply
    delete event.thread?.lastReply
  }
}
