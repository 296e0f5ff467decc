import { and, eq, isNotNull, type SQL, type SQLWrapper } from 'drizzle-orm'
import { users } from '../accounts/tables.js'
import type { Actor } from '../platform/actor.js'
import {
  cached,
  type Database,
  finder,
  param,
  query,
  type Reader,
  type Transaction,
} from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { isoTime } from '../platform/time.js'
import type { Mute, Role, Room, RoomDetail } from '../protocol/rooms.js'
import { bans, members, mutes, rooms } from './tables.js'

/**
 * An administrator has every right but `write` in every room but a direct one.
 * - `see`: may know that the room exists: a member or, for a public room, anyone who is not confined.
 * - `read`: a member.
 * - `write`: a member who is not muted, in a room that is not archived, nor a direct one with someone who is disabled.
 * - `moderate`: a moderator or an owner.
 * - `manage`: an owner.
 *
 * A guest who is not banned counts as a member. They have no credentials, so only a bridge ever asks for them.
 */
export type Need = 'see' | 'read' | 'write' | 'moderate' | 'manage'

export interface Access {
  /** Undefined for one who is not a member. */
  role: Role | undefined
  /** May delete others' messages, and mute, kick and ban. */
  moderates: boolean
  manages: boolean
  previews: boolean
  visibility: Room['visibility']
  archived: boolean
  muted: Mute | null
}

export const untilLifted = Number.MAX_SAFE_INTEGER

/** The row of `members`, `mutes` or `bans` that the parameters `roomId` and `userId` name. */
export function ofUserInRoom(table: { roomId: SQLWrapper; userId: SQLWrapper }): SQL | undefined {
  return and(eq(table.roomId, param('roomId')), eq(table.userId, param('userId')))
}

export function toMute(until: number | null): Mute | null {
  if (until === null || until <= Date.now()) return null
  return { until: until === untilLifted ? null : isoTime(until) }
}

const accessRow = query((orm) =>
  orm
    .select({
      visibility: rooms.visibility,
      previews: rooms.previews,
      archivedAt: rooms.archivedAt,
      role: members.role,
      mutedUntil: mutes.until,
      disabledAt: users.disabledAt,
    })
    .from(rooms)
    .leftJoin(members, ofUserInRoom(members))
    .leftJoin(mutes, ofUserInRoom(mutes))
    .leftJoin(users, eq(users.id, param('userId')))
    .where(eq(rooms.id, param('roomId'))),
)

const cachedRow = cached<Awaited<ReturnType<typeof accessRow>>[number]>()

export const findBan = finder(bans, ofUserInRoom(bans))

const disabledPeer = query((orm) =>
  orm
    .select({ erasedAt: users.erasedAt })
    .from(members)
    .innerJoin(users, eq(users.id, members.peerId))
    .where(and(ofUserInRoom(members), isNotNull(users.disabledAt))),
)

const cachedPeer = cached<Awaited<ReturnType<typeof disabledPeer.first>>>()

export async function peerState(from: Reader, roomId: string, userId: string): Promise<RoomDetail['peerState']> {
  const peer = await cachedPeer(from, `${userId} ${roomId}`, (reader) => disabledPeer.first(reader, { roomId, userId }))
  return peer && (peer.erasedAt === null ? 'disabled' : 'erased')
}

export async function access(from: Reader, actor: Actor, roomId: string, need: Need): Promise<Access> {
  const who = { roomId, userId: actor.id }
  let row = await cachedRow(from, `${actor.id} ${roomId}`, async (reader) => {
    const found = await accessRow.first(reader, who)
    if (!found) throw new AppError('no_such_room')
    return found
  })
  // A change can still be waiting for its cards or its commit when its author is disabled.
  if (row.disabledAt && need !== 'see' && need !== 'read') throw new AppError('account_disabled')
  if (actor.guest) {
    if (await findBan.first(from, who)) throw new AppError('banned')
    row = { ...row, role: 'member' }
  }
  const asAdmin = actor.admin && row.visibility !== 'direct'
  if (!(row.role || asAdmin || (row.visibility === 'public' && !actor.confined))) {
    throw new AppError('no_such_room')
  }
  const manages = asAdmin || row.role === 'owner'
  const granted: Access = {
    role: row.role ?? undefined,
    moderates: manages || row.role === 'moderator',
    manages,
    previews: row.previews === 1,
    visibility: row.visibility,
    archived: row.archivedAt !== null,
    muted: toMute(row.mutedUntil),
  }
  const refusal = refusalReason(granted, need)
  if (refusal) throw refusal
  const gone = need === 'write' && row.visibility === 'direct' && (await peerState(from, roomId, actor.id))
  if (gone) throw new AppError(`peer_${gone}`)
  return granted
}

function refusalReason(
  { role, moderates, manages, visibility, archived, muted }: Access,
  need: Need,
): AppError | undefined {
  if (need === 'see') return undefined
  if (!role && (need === 'write' || !manages)) return new AppError('not_a_member')
  if (need === 'read') return undefined
  if (need === 'write') {
    if (archived) return new AppError('room_archived')
    if (!muted) return undefined
    return muted.until ? new AppError('muted_until', { until: muted.until }) : new AppError('muted')
  }
  if (visibility === 'direct') return new AppError('direct_room_fixed')
  if (need === 'moderate') return moderates ? undefined : new AppError('moderators_only')
  return manages ? undefined : new AppError('owners_only')
}

/** Runs `work` in a write that holds the room, once `actor` is known to have what they `need` in it. */
export function writeInRoom<T>(
  db: Database,
  { actor, roomId, need }: { actor: Actor; roomId: string; need: Need },
  work: (tx: Transaction, granted: Access) => Promise<T>,
): Promise<T> {
  return db.write(async (tx) => work(tx, await access(tx, actor, roomId, need)), [roomId])
}
