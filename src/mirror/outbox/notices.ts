import { and, eq, lt } from 'drizzle-orm'
import { inserter, param, query, statement, type Transaction } from '../../platform/database/index.js'
import type { Context } from '../context.js'
import { mirrors, troubles } from '../tables.js'
import { waiting } from './queue.js'

type Kind = typeof troubles.$inferSelect.kind
type Named = { id: string; name: string }

export const backlogMs = 5 * 60_000
/** Failures this close together are one trouble, even with successes between them. */
const failureSpellMs = 60_000

const ofDestination = eq(troubles.destinationId, param('destinationId'))
const insertTrouble = inserter(troubles)
const anyTrouble = query((orm) => orm.select().from(troubles).where(ofDestination).limit(1))
const endTroubles = statement((orm) =>
  orm.delete(troubles).where(and(ofDestination, eq(troubles.kind, param('kind')), lt(troubles.at, param('before')))),
)
export const mirrorsTo = query((orm) =>
  orm
    .select()
    .from(mirrors)
    .where(eq(mirrors.destinationId, param('destinationId'))),
)

const advice = { stalled: 'Events wait for it, for up to a day.', failed: 'An administrator can retry it.' }

/** Posts one notice in each room, unless the room has been told of this kind of trouble and it has not yet passed. */
export async function tellRooms(
  { messages }: Context,
  tx: Transaction,
  { id: destinationId, name }: Named,
  roomIds: string[],
  kind: Kind,
  what: string,
): Promise<void> {
  await tx.lock(roomIds)
  for (const roomId of new Set(roomIds)) {
    if (!(await insertTrouble(tx, { destinationId, roomId, kind, at: tx.now }))) continue
    await messages.notice(tx, roomId, `The mirror to “${name}” ${what}. ${advice[kind]}`)
  }
}

/** Tells of a pause in every room that is mirrored to the destination, and in `others`. */
export async function tellMirroredRooms(
  context: Context,
  tx: Transaction,
  destination: Named,
  what: string,
  others: string[] = [],
): Promise<void> {
  const mirrored = (await mirrorsTo(tx, { destinationId: destination.id })).map(({ roomId }) => roomId)
  await tellRooms(context, tx, destination, [...mirrored, ...others], 'stalled', what)
}

/** After a success or a resumption: the next trouble is news again, unless the queue is still far behind. */
export async function noteRecovery(tx: Transaction, destinationId: string): Promise<void> {
  if (!(await anyTrouble.first(tx, { destinationId }))) return
  await endTroubles(tx, { destinationId, kind: 'failed', before: tx.now - failureSpellMs })
  const head = await waiting.first(tx, { destinationId, limit: 1 })
  if (head && head.since < tx.now - backlogMs) return
  await endTroubles(tx, { destinationId, kind: 'stalled', before: Number.MAX_SAFE_INTEGER })
}
