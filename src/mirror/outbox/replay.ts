import { and, eq, type SQL } from 'drizzle-orm'
import { param, statement, type Transaction } from '../../platform/database/index.js'
import type { Context } from '../context.js'
import { type Target, thisDestination } from '../destination.js'
import { deliveries, destinations } from '../tables.js'
import { hasStatus, inParcel, toDestination } from './queue.js'

/** A delivery keeps its id, and so goes ahead of everything that came after it. */
const requeuer = (which: SQL): ReturnType<typeof statement> =>
  statement((orm) =>
    orm
      .update(deliveries)
      .set({ status: 'pending', since: param('now') })
      .where(and(which, hasStatus('failed'))),
  )

export const requeueOne = requeuer(eq(deliveries.id, param('id')))
export const requeueParcel = requeuer(inParcel)
export const requeueAll = requeuer(toDestination)

const reset = statement((orm) =>
  orm
    .update(destinations)
    .set({ pausedBy: param('pausedBy'), stoppedAt: null, notBefore: 0, waitsFor: null, strikes: 0 })
    .where(thisDestination),
)

/** Ends any wait, and any pause but an administrator's, and queues the delivery that met the fault again. */
export async function resume(
  context: Context,
  tx: Transaction,
  { id: destinationId, stoppedAt, pausedBy }: Target,
  paused = pausedBy === 'administrator',
): Promise<void> {
  if (stoppedAt) await requeueParcel(tx, { parcelId: stoppedAt, now: tx.now })
  await reset(tx, { destinationId, pausedBy: paused ? 'administrator' : null })
  tx.afterCommit(() => context.wake(destinationId))
}
