import { eq, or } from 'drizzle-orm'
import { param, query, type Reader } from '../platform/database/index.js'
import type { DestinationKind } from '../protocol/destinations.js'
import type { Context } from './context.js'
import type { Rule } from './outbox/select.js'
import { destinations, mirrors } from './tables.js'

/** The `roomId` of a mirror of all rooms. */
export const everyRoom = '*'

export interface ActiveMirror {
  id: string
  /** The room's own id, or `everyRoom`. */
  roomId: string
  rule: Rule
  /** The destination's id, kind and name. */
  to: string
  kind: DestinationKind
  name: string
}

const candidates = query((orm) =>
  orm
    .select({
      id: mirrors.id,
      roomId: mirrors.roomId,
      rule: mirrors.rule,
      to: destinations.id,
      kind: destinations.kind,
      name: destinations.name,
    })
    .from(mirrors)
    .innerJoin(destinations, eq(destinations.id, mirrors.destinationId))
    .where(or(eq(mirrors.roomId, param('roomId')), eq(mirrors.roomId, everyRoom))),
)

/** The mirrors that get a room's events: its own, and those of all rooms that include it. */
export async function mirrorsOfRoom({ rooms }: Context, from: Reader, roomId: string): Promise<ActiveMirror[]> {
  const found = (await candidates(from, { roomId })).map((row) => ({ ...row, rule: JSON.parse(row.rule) as Rule }))
  const skipsDirect = (mirror: ActiveMirror): boolean => mirror.roomId !== roomId && !mirror.rule.directRooms
  if (!found.some(skipsDirect) || (await rooms.find(from, roomId))?.visibility !== 'direct') return found
  return found.filter((mirror) => !skipsDirect(mirror))
}

/** Those that were made for this `roomId`, which may be `everyRoom`. */
export async function ownMirrors(context: Context, from: Reader, roomId: string): Promise<ActiveMirror[]> {
  return (await mirrorsOfRoom(context, from, roomId)).filter((mirror) => mirror.roomId === roomId)
}
