import { eq } from 'drizzle-orm'
import { deleter, param, query, type Transaction, updater } from '../platform/database/index.js'
import type { DestinationOptions } from '../protocol/destinations.js'
import type { Context } from './context.js'
import { destinationChanged, thisDestination } from './destination.js'
import { withdrawByRooms } from './outbox/queue.js'
import { destinations, mirrors } from './tables.js'

const deleteMirrors = deleter(mirrors, 'roomId')
const allOptions = query((orm) => orm.select({ id: destinations.id, options: destinations.options }).from(destinations))
const replaceOptions = updater(destinations, ['options'], thisDestination, eq(destinations.options, param('before')))

/** Nothing more of a deleted room is sent, no bridge brings messages into it, and no destination lists it. */
export async function stopMirroring({ bus }: Context, tx: Transaction, roomId: string): Promise<void> {
  await withdrawByRooms(tx, [roomId])
  let changed = await deleteMirrors(tx, { roomId })
  for (const { id: destinationId, options: before } of await allOptions(tx)) {
    if (!before.includes(roomId)) continue
    const options: DestinationOptions = JSON.parse(before)
    options.openRoomIds = options.openRoomIds.filter((id) => id !== roomId)
    changed += await replaceOptions(tx, { destinationId, before, options: JSON.stringify(options) })
  }
  if (changed > 0) tx.afterCommit(() => bus.publish(destinationChanged, {}))
}
