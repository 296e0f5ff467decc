import { sql } from 'drizzle-orm'
import { param, statement, type Transaction } from '../../platform/database/index.js'
import { isoTime } from '../../platform/time.js'
import type { Delivery } from '../../protocol/mirror.js'
import type { Context } from '../context.js'
import { findTarget, lockOf, type Target, thisDestination } from '../destination.js'
import type { Fault } from '../platforms/adapter.js'
import { deliveries, destinations } from '../tables.js'
import { shorten } from '../template/values.js'
import type { Attempt } from './attempt.js'
import { noteRecovery, tellMirroredRooms, tellRooms } from './notices.js'
import { type DeliveryRow, deleteParcel, inParcel, membersOf } from './queue.js'

const historyLength = 10
const minute = 60_000

const recordAttempt = statement((orm) =>
  orm
    .update(deliveries)
    .set({
      attempts: sql`${deliveries.attempts} + cast(${param('counted')} as bigint)`,
      error: param('error'),
      history: param('history'),
    })
    .where(inParcel),
)
const setStatus = statement((orm) =>
  orm
    .update(deliveries)
    .set({ status: param('status'), since: param('now') })
    .where(inParcel),
)
const split = statement((orm) =>
  orm
    .update(deliveries)
    .set({ parcelId: null, maxGroup: param('maxGroup') })
    .where(inParcel),
)
const setHealth = statement((orm) =>
  orm
    .update(destinations)
    .set({
      pausedBy: param('pausedBy'),
      stoppedAt: param('stoppedAt'),
      notBefore: param('notBefore'),
      waitsFor: param('waitsFor'),
      strikes: param('strikes'),
      error: param('error'),
      lastSentAt: param('lastSentAt'),
    })
    .where(thisDestination),
)

type Health = Pick<Target, 'pausedBy' | 'stoppedAt' | 'notBefore' | 'waitsFor' | 'strikes' | 'lastSentAt'>

function waitAfter({ kind, waitMs }: Fault, strikes: number): number {
  if (kind === 'throttled') return Math.ceil(Math.min(waitMs ?? Math.min(2_000 * 2 ** strikes, minute), 360 * minute))
  return Math.round(Math.min(5_000 * 2 ** strikes, 15 * minute) * (0.8 + 0.4 * Math.random()))
}

/** Records an attempt, and what follows from it for the parcel's deliveries and their destination. */
export async function settle(
  context: Context,
  { id: destinationId, kind }: Target,
  parcelId: string,
  { outcome, reached }: Attempt,
  triesAgain: boolean,
): Promise<void> {
  const { db, keys, log } = context
  if (outcome.kind !== 'sent') {
    // The words stay out of the log: a platform may quote the message that it refused.
    log.warn(
      { destinationId, kind, fault: outcome.kind, code: outcome.error.match(/^(-?\d+|HTTP \d+|No reply.*)/)?.[0] },
      'a mirror call failed',
    )
  }
  await db.write(
    async (tx) => {
      const target = await findTarget(keys, tx, destinationId)
      if (!target) return
      const members = await membersOf(tx, { parcelId })
      const error = outcome.error ?? null
      const history: Delivery['history'] = JSON.parse(members[0]?.history ?? '[]')
      if (outcome.kind !== 'sent') history.push({ at: isoTime(tx.now), error: shorten(outcome.error, 200) })
      const counted = outcome.kind === 'throttled' ? 0 : 1
      await recordAttempt(tx, { parcelId, counted, error, history: JSON.stringify(history.slice(-historyLength)) })

      let change: Partial<Health> = {}
      if (outcome.kind === 'sent') {
        await setStatus(tx, { parcelId, status: 'sent', now: tx.now })
        await deleteParcel(tx, { parcelId })
        await noteRecovery(tx, destinationId)
        change = { notBefore: 0, waitsFor: null, strikes: 0, lastSentAt: tx.now }
      } else if (!triesAgain) {
        change = await answerFault(context, tx, target, { parcelId, members, reached }, outcome)
      }
      const { pausedBy, stoppedAt, notBefore, waitsFor, strikes, lastSentAt } = { ...target, ...change }
      await setHealth(tx, { destinationId, pausedBy, stoppedAt, notBefore, waitsFor, strikes, lastSentAt, error })
    },
    [lockOf(destinationId)],
  )
}

async function answerFault(
  context: Context,
  tx: Transaction,
  target: Target,
  { parcelId, members, reached }: { parcelId: string; members: DeliveryRow[]; reached: boolean },
  fault: Fault,
): Promise<Partial<Health>> {
  const { kind } = fault
  const why = shorten(fault.error, 300)
  const roomIds = members.flatMap(({ roomId }) => roomId ?? [])
  if (kind === 'retry' || kind === 'throttled') {
    const waitMs = waitAfter(fault, target.strikes)
    if (kind === 'throttled' && waitMs > minute) {
      await tellRooms(
        context,
        tx,
        target,
        roomIds,
        'stalled',
        `is held for ${Math.ceil(waitMs / minute)} minutes (${why})`,
      )
    }
    return { notBefore: tx.now + waitMs, waitsFor: kind === 'retry' ? 'retrying' : kind, strikes: target.strikes + 1 }
  }
  if ((kind === 'message' || kind === 'card') && members.length > 1 && !reached) {
    // One line can have a whole digest refused. Halving it until that line stands alone spares the others.
    await split(tx, { parcelId, maxGroup: Math.ceil(members.length / 2) })
    await deleteParcel(tx, { parcelId })
    return {}
  }
  await setStatus(tx, { parcelId, status: 'failed', now: tx.now })
  if (kind !== 'config') {
    await tellRooms(context, tx, target, roomIds, 'failed', `failed to deliver an event (${why})`)
    return {}
  }
  await tellMirroredRooms(context, tx, target, `is paused until an administrator mends it (${why})`, roomIds)
  return { pausedBy: target.pausedBy ?? 'fault', stoppedAt: parcelId }
}
