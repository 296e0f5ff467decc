import { and, eq } from 'drizzle-orm'
import { param, statement } from '../../platform/database/index.js'
import type { Context } from '../context.js'
import { lockOf, type Target } from '../destination.js'
import { deliveries } from '../tables.js'
import type { Item } from './items.js'
import { tellRooms } from './notices.js'
import { hasStatus } from './queue.js'

/** A card type's code threw. It would throw again, so its delivery must not stay at the head of the queue. */
export class Undrawable extends Error {
  constructor(
    readonly item: Item,
    cause: unknown,
  ) {
    super(`The ${item.type?.name} card could not be drawn`, { cause })
  }
}

const fail = statement((orm) =>
  orm
    .update(deliveries)
    .set({ status: 'failed', since: param('now'), error: param('error'), parcelId: null })
    .where(and(eq(deliveries.id, param('id')), hasStatus('pending'))),
)

/** Runs a card type's code, and lays what it throws at this item's door. */
export function drawing<T>(item: Item, draw: () => T): T {
  try {
    return draw()
  } catch (error) {
    throw new Undrawable(item, error)
  }
}

export async function failUndrawable(context: Context, target: Target, fault: Undrawable): Promise<void> {
  const { id, roomId } = fault.item.row
  context.log.error({ err: fault.cause, destinationId: target.id }, fault.message)
  await context.db.write(
    async (tx) => {
      if (!(await fail(tx, { id, now: tx.now, error: fault.message })) || !roomId) return
      await tellRooms(context, tx, target, [roomId], 'failed', `failed to deliver an event (${fault.message})`)
    },
    [lockOf(target.id)],
  )
}
