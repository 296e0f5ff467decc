import { ne } from 'drizzle-orm'
import { systemUser } from '../../accounts/index.js'
import { botReadRoom } from '../../events/index.js'
import type { Sending } from '../../messages/index.js'
import { among, cached, finder, type Reader, type Transaction } from '../../platform/database/index.js'
import { AppError } from '../../platform/errors.js'
import { asArrival } from '../../protocol/arrival.js'
import type { RoomEvent } from '../../protocol/events.js'
import { cardTypeFor } from '../cards/index.js'
import type { Context } from '../context.js'
import { findTarget } from '../destination.js'
import { type ActiveMirror, mirrorsOfRoom } from '../room-mirrors.js'
import { deliveries } from '../tables.js'
import { watchUnread } from '../webhooks/unread.js'
import { concernsApps, outdatesButtons, readBridged } from './bridged.js'
import { insertDeliveries, type NewDelivery, withdrawByIds } from './queue.js'
import { isChange, type Mode, modeOf } from './select.js'

const unsentChanges = finder(deliveries, among(deliveries.messageId, 'ids'), ne(deliveries.status, 'sent'))

/** Edits and updates show the message as it is when they go out, so only the newest of each sort is kept. */
async function dropSuperseded(
  tx: Transaction,
  rows: NewDelivery[],
  mergeable: Set<NewDelivery>,
): Promise<NewDelivery[]> {
  const keyOf = (row: NewDelivery) => `${row.destinationId} ${row.messageId} ${row.eventType} ${row.mode === 'update'}`
  const newest = new Map(Array.from(mergeable, (row) => [keyOf(row), row]))
  const earlier = await unsentChanges(tx, { ids: JSON.stringify(Array.from(newest.values(), (row) => row.messageId)) })
  // A card that has been tried may have arrived, and must keep its content.
  const stale = earlier.filter((row) => newest.has(keyOf(row)) && (row.mode === 'update' || row.payloadId === null))
  if (stale.length > 0)
    await withdrawByIds(
      tx,
      stale.map(({ id }) => id),
    )
  return rows.filter((row) => !mergeable.has(row) || newest.get(keyOf(row)) === row)
}

const cachedMirrors = cached<ActiveMirror[]>()

/** Writes the outbox rows for a room's new events, in their transaction. */
export async function enqueue(context: Context, tx: Transaction, roomId: string, events: RoomEvent[]): Promise<void> {
  const found = await cachedMirrors(tx, roomId, (from) => mirrorsOfRoom(context, from, roomId))
  if (found.length === 0 && !events.some((event) => event.type === 'task.updated')) return
  await watchUnread(tx, found, events)
  const opened = new Map<string, boolean>()
  const bridged = events.some(concernsApps) ? await readBridged(context, tx, found, events) : undefined
  const rows: NewDelivery[] = []
  const mergeable = new Set<NewDelivery>()
  const { now } = tx
  for (const logged of events) {
    const event = asArrival(logged) ?? logged
    const message = 'message' in event ? event.message : undefined
    if (message?.sender.id === systemUser.id || message?.streaming) continue
    // A stream that ended with no text has nothing to show.
    if (event !== logged && !message?.text.trim()) continue
    const add = (destinationId: string, mirrorId: string | null, mode: Mode): NewDelivery => {
      const [{ seq, type: eventType }, messageId] = [event, message?.id ?? null]
      const row = { roomId, seq, eventType, messageId, destinationId, mirrorId, mode, createdAt: now, since: now }
      rows.push(row)
      return row
    }
    // Release 0.1.0 allowed several mirrors of one room to one destination. Of those, one that says `send` decides.
    const chosen = new Map<string, { id: string; mode: Mode; cards: boolean }>()
    for (const { id, rule, to, kind } of found) {
      if (message && bridged?.onlyEchoes(to, message)) continue
      const adapter = context.adapters[kind]
      const { updatable, recallable } = adapter.cards ?? {}
      const followsUp = bridged?.listening.has(to) && !updatable && outdatesButtons(event)
      const mode = modeOf(rule, adapter, event) ?? (followsUp ? 'follow' : undefined)
      if (mode && chosen.get(to)?.mode !== 'send') chosen.set(to, { id, mode, cards: adapter.cards !== undefined })
      if (updatable ? isChange(event) : recallable && event.type === 'message.deleted')
        mergeable.add(add(to, id, 'update'))
    }
    for (const [to, { id, mode, cards }] of chosen) {
      const row = add(to, id, mode)
      if (cards && event.type === 'message.updated') mergeable.add(row)
    }
    if (event.type === 'message.created' && event.message.task?.approverIds.length) {
      // Once for each app, however many of its destinations get the task.
      const byApp = new Map([...chosen.keys()].map((to) => [bridged?.listening.get(to), to]))
      for (const [app, to] of byApp) if (app) add(to, chosen.get(to)?.id ?? null, 'personal')
    }

    const notify = event.type === 'task.updated' && event.change.notify && event.message.task?.notify
    if (!notify || !cardTypeFor(event)?.personal) continue
    const to = notify.destinationId
    if (!opened.has(to)) opened.set(to, await isOpenTo(context, tx, to, roomId))
    if (opened.get(to)) add(to, null, 'personal')
  }
  await insertDeliveries(tx, mergeable.size > 0 ? await dropSuperseded(tx, rows, mergeable) : rows)
  if (found.some(({ kind }) => !context.adapters[kind].cards))
    tx.afterCommit(() => context.bus.publish(botReadRoom, { roomId }))
  for (const id of new Set(rows.map((row) => row.destinationId))) tx.afterCommit(() => context.wake(id, roomId))
}

async function isOpenTo({ keys }: Context, from: Reader, destinationId: string, roomId: string): Promise<boolean> {
  return (await findTarget(keys, from, destinationId))?.openRoomIds.includes(roomId) ?? false
}

/** Refuses a task that names a destination which no administrator has opened to its room. */
export async function checkNotify(context: Context, tx: Transaction, { roomId, draft }: Sending): Promise<void> {
  const notify = draft.task?.notify
  if (!notify || (await isOpenTo(context, tx, notify.destinationId, roomId))) return
  throw new AppError('notify_not_allowed')
}
