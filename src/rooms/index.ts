import { and, eq } from 'drizzle-orm'
import type { Accounts } from '../accounts/index.js'
import type { EventLog } from '../events/index.js'
import { type Actor, userRef } from '../platform/actor.js'
import { topic } from '../platform/bus.js'
import {
  bulkInserter,
  inserter,
  param,
  query,
  type Reader,
  statement,
  type Transaction,
} from '../platform/database/index.js'
import { AppError, quoted } from '../platform/errors.js'
import { newId } from '../platform/ids.js'
import type { Platform } from '../platform/index.js'
import { isoTime } from '../platform/time.js'
import type { UserRef } from '../protocol/common.js'
import type { JoinedRoom, Role, Room } from '../protocol/rooms.js'
import { members, rooms } from './tables.js'

/** Users joined or left a room, on any server. At most 100 ids come at a time. */
export const membershipChanged = topic<{ roomId: string; userIds: string[]; joined: boolean }>('room.membership')

/**
 * - `read`: a member, or an administrator outside direct rooms.
 * - `write`: a member who is not muted, in a room that is not archived.
 * - `manage`: the room's owner, or an administrator.
 */
export type Need = 'read' | 'write' | 'manage'

export interface Access {
  /** Undefined for an administrator who is not a member. */
  role: Role | undefined
  /** May delete others' messages. */
  moderates: boolean
  previews: boolean
}

export interface Rooms {
  /** Throws where `actor` may not; to a stranger, a private room is `not_found`. It runs on every send. */
  access(from: Reader, actor: Actor, roomId: string, need: Need): Promise<Access>
  find(from: Reader, roomId: string): Promise<Room | undefined>
  joinedBy(from: Reader, userId: string): Promise<JoinedRoom[]>
  memberIds(from: Reader, roomId: string): Promise<string[]>
  /** Adds a member, with its event and notice, and checks no one's rights. False if already a member. */
  addMember(tx: Transaction, roomId: string, user: UserRef, by: UserRef): Promise<boolean>
  /** The reverse of `addMember`. */
  removeMember(tx: Transaction, roomId: string, user: UserRef, by: UserRef): Promise<boolean>
}

const insertRoom = inserter(rooms)
const insertMember = inserter(members)
const insertMembers = bulkInserter(members)
const deleteMember = statement((orm) =>
  orm.delete(members).where(and(eq(members.roomId, param('roomId')), eq(members.userId, param('userId')))),
)
const findRoom = query((orm) =>
  orm
    .select()
    .from(rooms)
    .where(eq(rooms.id, param('roomId'))),
)
const findAccess = query((orm) =>
  orm
    .select({ visibility: rooms.visibility, previews: rooms.previews, role: members.role })
    .from(rooms)
    .leftJoin(members, and(eq(members.roomId, rooms.id), eq(members.userId, param('userId'))))
    .where(eq(rooms.id, param('roomId'))),
)
const findJoined = query((orm) =>
  orm
    .select({ room: rooms, role: members.role })
    .from(members)
    .innerJoin(rooms, eq(rooms.id, members.roomId))
    .where(eq(members.userId, param('userId'))),
)
const findMemberIds = query((orm) =>
  orm
    .select({ userId: members.userId })
    .from(members)
    .where(eq(members.roomId, param('roomId'))),
)

function toRoom(row: typeof rooms.$inferSelect): Room {
  const archivedAt = row.archivedAt === null ? null : isoTime(row.archivedAt)
  return { ...row, previews: row.previews === 1, createdAt: isoTime(row.createdAt), archivedAt }
}

export function createRooms(
  { db, api, bus }: Platform,
  { accounts, events }: { accounts: Accounts; events: EventLog },
): Rooms {
  const announce = (tx: Transaction, roomId: string, userIds: string[], joined: boolean): void =>
    tx.afterCommit(() => {
      for (let at = 0; at < userIds.length; at += 100) {
        bus.publish(membershipChanged, { roomId, userIds: userIds.slice(at, at + 100), joined })
      }
    })
  const findUsers = async (from: Reader, ids: string[]): Promise<UserRef[]> => {
    const found = await accounts.refs(from, ids)
    const missing = ids.find((id) => !found.has(id))
    if (missing !== undefined) throw new AppError('not_found', `There is no user ${quoted(missing)}.`)
    return [...found.values()]
  }

  const service: Rooms = {
    async access(from, actor, roomId, need) {
      const row = await findAccess.first(from, { roomId, userId: actor.id })
      const oversees = actor.admin && row?.visibility !== 'direct'
      if (!row || !(row.role || oversees || (row.visibility === 'public' && !actor.confined))) {
        throw new AppError('not_found', 'There is no such room, or you are not a member of it.')
      }
      if (!row.role && (need === 'write' || !oversees)) {
        throw new AppError('forbidden', 'You are not a member of this room.')
      }
      if (need === 'manage' && row.role !== 'owner' && !oversees) {
        throw new AppError('forbidden', "Only the room's owner or an administrator may do this.")
      }
      return { role: row.role ?? undefined, moderates: oversees || row.role !== 'member', previews: row.previews === 1 }
    },
    async find(from, roomId) {
      const row = await findRoom.first(from, { roomId })
      return row && toRoom(row)
    },
    joinedBy: async (from, userId) =>
      (await findJoined(from, { userId })).map(({ room, role }) => ({ ...toRoom(room), role })),
    memberIds: async (from, roomId) => (await findMemberIds(from, { roomId })).map(({ userId }) => userId),
    async addMember(tx, roomId, user, by) {
      if (!(await insertMember(tx, { roomId, userId: user.id, role: 'member' }))) return false
      await events.append(tx, roomId, { type: 'member.joined', user: userRef(user), by: userRef(by), role: 'member' })
      announce(tx, roomId, [user.id], true)
      return true
    },
    async removeMember(tx, roomId, user, by) {
      if (!(await deleteMember(tx, { roomId, userId: user.id }))) return false
      const cause = user.id === by.id ? 'left' : 'removed'
      await events.append(tx, roomId, { type: 'member.left', user: userRef(user), by: userRef(by), cause })
      announce(tx, roomId, [user.id], false)
      return true
    },
  }

  api.handle('POST /api/rooms', ({ actor, body }) =>
    db.write(async (tx) => {
      const userIds = (await findUsers(tx, [actor.id, ...(body.members ?? [])])).map(({ id }) => id)
      const visibility = body.visibility ?? 'private'
      const row = {
        id: newId(),
        name: body.name,
        topic: null,
        visibility,
        previews: 1,
        createdAt: tx.now,
        archivedAt: null,
      }
      await insertRoom(tx, row)
      await insertMembers(
        tx,
        userIds.map((userId) => ({ roomId: row.id, userId, role: userId === actor.id ? 'owner' : 'member' })),
      )
      announce(tx, row.id, userIds, true)
      return { ...toRoom(row), role: 'owner' as const }
    }),
  )
  for (const [method, change] of [
    ['PUT', service.addMember],
    ['DELETE', service.removeMember],
  ] as const) {
    api.handle(`${method} /api/rooms/:roomId/members/:userId`, ({ actor, params: { roomId, userId } }) =>
      db.write(
        async (tx) => {
          await service.access(tx, actor, roomId, 'manage')
          await change(tx, roomId, (await findUsers(tx, [userId]))[0] as UserRef, actor)
        },
        [roomId],
      ),
    )
  }
  return service
}
