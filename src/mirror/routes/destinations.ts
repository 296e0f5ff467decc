import { asc } from 'drizzle-orm'
import type { Actor } from '../../platform/actor.js'
import { deleter, inserter, query, type Reader, type Transaction, updater } from '../../platform/database/index.js'
import { hashSecret, newId } from '../../platform/ids.js'
import { isoTime, timeOrNull } from '../../platform/time.js'
import type { Destination, DestinationChange, DestinationKind } from '../../protocol/destinations.js'
import type { BodyOf, ReplyOf } from '../../protocol/routes.js'
import type { Context } from '../context.js'
import {
  type DestinationRow,
  destinationChanged,
  encryptCredentials,
  lockOf,
  requireTarget,
  type Target,
  thisDestination,
  toTarget,
} from '../destination.js'
import { resume } from '../outbox/health.js'
import { backlogMs } from '../outbox/notices.js'
import { countByDestination } from '../outbox/queue.js'
import { deliveries, destinations, incidents, payloads, sentCards } from '../tables.js'
import { readSetup, type Setup } from './destination-input.js'
import { mirrorsTo, removeMirror, requireMirrorable } from './mirrors.js'

type Stored = Pick<DestinationRow, 'origin' | 'sealed' | 'robot' | 'options'>

const insertRow = inserter(destinations)
const allRows = query((orm) =>
  orm.select().from(destinations).orderBy(asc(destinations.createdAt), asc(destinations.id)),
)
const updateRow = updater(destinations, ['name', 'origin', 'sealed', 'robot', 'options'], thisDestination)
const deleteRow = deleter(destinations, thisDestination)
const clear = (table: typeof deliveries | typeof payloads | typeof sentCards | typeof incidents): typeof deleteRow =>
  deleter(table, 'destinationId')
const clearCards = clear(sentCards)
const deleteAll = [clear(deliveries), clear(payloads), clear(incidents), clearCards, deleteRow]

/** Names every field that goes out, so that credentials never do. */
async function describe(from: Reader, targets: Target[]): Promise<Destination[]> {
  const pending = await countByDestination(from, { status: 'pending' })
  const failed = await countByDestination(from, { status: 'failed' })
  const now = Date.now()
  return targets.map((target) => {
    const { id, name, kind, origin, error, pausedBy, waitsFor, notBefore } = target
    const { language, timeZone, keyword, format, appId, listen, signIn, recipients, concurrency, openRoomIds } = target
    const queue = pending.find(({ destinationId }) => destinationId === id)
    const waiting = (queue || notBefore > now || waitsFor === 'retrying') && waitsFor
    const behind = (queue?.oldest ?? now) < now - backlogMs ? 'backlog' : 'ok'
    return {
      ...{ id, name, kind, origin, hasSecret: target.secret !== null, error },
      ...{ language, timeZone, keyword, format, appId, listen, signIn, recipients, concurrency, openRoomIds },
      state: pausedBy ? (pausedBy === 'fault' ? 'misconfigured' : 'paused') : waiting || behind,
      paused: pausedBy !== null,
      nextAttemptAt: timeOrNull(notBefore > now ? notBefore : null),
      pending: queue?.count ?? 0,
      failed: failed.find(({ destinationId }) => destinationId === id)?.count ?? 0,
      oldestPendingAt: timeOrNull(queue?.oldest),
      lastSentAt: timeOrNull(target.lastSentAt),
      createdAt: isoTime(target.createdAt),
    }
  })
}

/** Changes to destinations, within the caller's transaction. */
export interface Destinations {
  create(tx: Transaction, given: BodyOf<'POST /api/destinations'>): Promise<ReplyOf<'POST /api/destinations'>>
  update(tx: Transaction, id: string, change: DestinationChange): Promise<ReplyOf<'POST /api/destinations'>>
  remove(tx: Transaction, by: Actor, id: string): Promise<void>
}

export function handleDestinations(context: Context): Destinations {
  const { api, db, keys, adapters } = context

  const one = async (from: Reader, id: string): Promise<Destination> =>
    (await describe(from, [await requireTarget(keys, from, id)]))[0] as Destination

  async function toStore(tx: Transaction, id: string, kind: DestinationKind, setup: Setup): Promise<Stored> {
    const { url, options } = setup
    for (const roomId of options.openRoomIds) await requireMirrorable(context, tx, roomId)
    tx.afterCommit(() => context.bus.publish(destinationChanged, {}))
    const robot = hashSecret(adapters[kind].robot({ id, url, appId: options.appId }))
    return {
      origin: new URL(url).origin,
      sealed: encryptCredentials(keys, setup),
      robot,
      options: JSON.stringify(options),
    }
  }

  const changes: Destinations = {
    async create(tx, { kind, ...given }) {
      const id = newId()
      const setup = readSetup(adapters, kind, given)
      await insertRow(tx, {
        ...{ id, kind, name: given.name, createdAt: tx.now, ...(await toStore(tx, id, kind, setup)) },
        ...{ pausedBy: null, stoppedAt: null, notBefore: 0, waitsFor: null, backoffs: 0, error: null },
        ...{ waitingSince: null, lastSentAt: null, leaseOwner: null, leaseUntil: 0 },
      })
      return { ...(await one(tx, id)), secret: setup.madeSecret }
    },
    async update(tx, destinationId, body) {
      await tx.lock([lockOf(destinationId)])
      const target = await requireTarget(keys, tx, destinationId)
      const setup = readSetup(adapters, target.kind, body, target)
      const stored = await toStore(tx, destinationId, target.kind, setup)
      const name = body.name ?? target.name
      await updateRow(tx, { destinationId, name, ...stored })
      // One app cannot change another's cards.
      if (stored.robot !== target.robot) await clearCards(tx, { destinationId })
      await resume(context, tx, target, body.paused)
      return { ...(await one(tx, destinationId)), secret: setup.madeSecret }
    },
    async remove(tx, actor, destinationId) {
      await tx.lock([lockOf(destinationId)])
      const target = await requireTarget(keys, tx, destinationId)
      for (const mirror of await mirrorsTo(tx, { destinationId }))
        await removeMirror(context, tx, actor, mirror, target)
      for (const remove of deleteAll) await remove(tx, { destinationId })
      tx.afterCommit(() => context.bus.publish(destinationChanged, { deleted: true }))
    },
  }

  api.handle('GET /api/destination-kinds', async () => ({ kinds: Object.values(adapters).map(({ info }) => info) }))

  api.handle('POST /api/destinations', ({ body }) => db.write((tx) => changes.create(tx, body)))

  api.handle('GET /api/destinations', async () => ({
    destinations: await describe(
      db,
      (await allRows(db)).map((row) => toTarget(keys, row)),
    ),
  }))

  api.handle('GET /api/destinations/:destinationId', ({ params }) => one(db, params.destinationId))

  api.handle('PATCH /api/destinations/:destinationId', ({ params: { destinationId }, body }) =>
    db.write((tx) => changes.update(tx, destinationId, body), [lockOf(destinationId)]),
  )

  api.handle('DELETE /api/destinations/:destinationId', ({ actor, params: { destinationId } }) =>
    db.write((tx) => changes.remove(tx, actor, destinationId), [lockOf(destinationId)]),
  )
  return changes
}
