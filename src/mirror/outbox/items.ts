import { sql } from 'drizzle-orm'
import { among, finder, selector } from '../../platform/database/index.js'
import type { Recipient } from '../../protocol/destinations.js'
import type { RoomEvent } from '../../protocol/events.js'
import type { CardType } from '../cards/card-type.js'
import { cardTypeFor } from '../cards/index.js'
import type { Context } from '../context.js'
import { lockOf, type Target } from '../destination.js'
import { deliveries, sentCards } from '../tables.js'
import { addressItems, outdatesButtons } from './bridged.js'
import { loadEvents } from './events.js'
import { type DeliveryRow, expiryReport, withdrawByIds } from './queue.js'

/** A delivery with what it is about, as that is now. */
export interface Item {
  row: DeliveryRow
  /** Absent in a report. */
  event?: RoomEvent
  /** Absent in a report, and for a webhook. */
  type?: CardType
  /** In an update, the sent cards that show the message. */
  cards?: (typeof sentCards.$inferSelect)[]
  /** In place of the destination's own. */
  recipients?: Recipient[]
  /** The chat that it came from, where that is left out of `recipients`. */
  origin?: string
  /** The platform's ids of the linked people whom it mentions. */
  calledIds?: string[]
  /** Its card has buttons, which a line of a digest could not. */
  alone?: boolean
}

/** An item that can be a line of a digest. */
export type Mergeable = Item & Required<Pick<Item, 'event' | 'type'>>

export function isMergeable(item: Item): item is Mergeable {
  return item.type !== undefined && !item.cards && !item.alone && item.row.mode !== 'personal'
}

const cardsOf = finder(sentCards, among(sentCards.messageId, 'ids'), 'destinationId')
const sentAmong = selector(
  {
    messageId: deliveries.messageId,
    to: deliveries.destinationId,
    sent: sql`${deliveries.status} = 'sent' and ${deliveries.mode} <> 'personal'`,
  },
  deliveries,
  among(deliveries.messageId, 'ids'),
)

/** The items of those `rows` that still have something to say. The others are removed from the outbox. */
export async function loadItems(context: Context, target: Target, rows: DeliveryRow[]): Promise<Item[]> {
  const { db } = context
  const events = await loadEvents(context, rows)
  const changes = rows.filter(({ eventType, messageId }) => messageId && eventType !== 'message.created')
  const params = { ids: JSON.stringify(changes.map(({ messageId }) => messageId)), destinationId: target.id }
  const cards = changes.length > 0 ? await cardsOf(db, params) : []
  const earlier = changes.length > 0 ? await sentAmong(db, params) : []
  const shown = new Set(earlier.flatMap(({ messageId, to, sent }) => (sent && to === target.id ? messageId : [])))

  const updatable = context.adapters[target.kind].cards?.updatable

  const itemOf = (row: DeliveryRow): Item | undefined => {
    if (row.eventType === expiryReport) return { row }
    const event = events.get(`${row.roomId} ${row.seq}`)
    // Retention may have taken the event or its message.
    if (!event || ('message' in event && !event.message)) return undefined
    const deletion = event.type === 'message.deleted'
    if ('message' in event && event.message.deletedAt && !deletion) return undefined
    const showing = cards.filter(({ messageId }) => messageId === row.messageId)
    const own = showing.filter(({ payloadId }) => payloadId === null)
    if (row.mode === 'update') {
      // Any other card of a task records one of its changes, which stays true. A digest is never recalled.
      const changed = event.type === 'task.updated' || !updatable ? own : showing
      return changed.length > 0 ? { row, event, cards: changed } : undefined
    }
    if (own.length > 0 && (deletion || (updatable && event.type === 'message.updated'))) return undefined
    if (row.mode === 'follow' && !shown.has(row.messageId)) return undefined
    if (!context.adapters[target.kind].cards) return { row, event }
    // An edited task is asked afresh.
    const asksAgain = target.listen && event.type === 'message.updated' && outdatesButtons(event)
    const drawn: RoomEvent = asksAgain ? { ...event, type: 'message.created' } : event
    const type = cardTypeFor(drawn)
    return type && { row, event: drawn, type }
  }
  const items = await addressItems(context, target, rows.map(itemOf))
  const spent = rows.flatMap(({ id }, index) => (items[index] ? [] : id))
  if (spent.length > 0) await db.write((tx) => withdrawByIds(tx, spent), [lockOf(target.id)])
  return items.filter((item) => item !== undefined)
}

/** A card type's code threw. It would throw again, so its delivery must not stay at the head of the queue. */
export class RenderError extends Error {
  constructor(
    readonly item: Item,
    cause: unknown,
  ) {
    super(`The ${item.type?.name} card could not be drawn`, { cause })
  }
}

/** Runs a card type's code, and wraps any error with the item that caused it. */
export async function renderItem<T>(item: Item, render: () => T | Promise<T>): Promise<T> {
  try {
    return await render()
  } catch (error) {
    throw new RenderError(item, error)
  }
}

/** The items of the first of `rows`, up to about 2 MB of text. `more` says that rows were left unread. */
export async function loadBacklog(
  context: Context,
  target: Target,
  rows: DeliveryRow[],
): Promise<{ items: Item[]; more: boolean }> {
  const items: Item[] = []
  let read = 0
  for (let size = 0; read < rows.length && size < 2_000_000; read += 50) {
    for (const item of await loadItems(context, target, rows.slice(read, read + 50))) {
      items.push(item)
      if (item.event && 'message' in item.event)
        size += item.event.message.text.length + 100 * item.event.message.links.length
    }
  }
  return { items, more: read < rows.length }
}
