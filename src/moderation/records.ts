import { and, desc, eq, lt, type SQL, sql } from 'drizzle-orm'
import { defaultPageSize, timeOrNull } from '../accounts/index.js'
import { everyColumn, param, type Query, query, statement, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { isoTime } from '../platform/time.js'
import type { UserRef } from '../protocol/common.js'
import type { QueryOf, ReplyOf } from '../protocol/routes.js'
import type { Context } from './context.js'
import { moderationRecords as records } from './tables.js'

type Row = typeof records.$inferSelect
export type Entry = Pick<Row, 'action'> & Partial<Pick<Row, 'reason' | 'until'>>

const insertRecord = statement((orm) => orm.insert(records).values(everyColumn(records, 'key')))
const page = (where?: SQL): Query<Row> =>
  query((orm) =>
    orm
      .select()
      .from(records)
      .where(and(where, lt(records.key, param('before'))))
      .orderBy(desc(records.key))
      .limit(sql.placeholder('limit')),
  )
const everywhere = page()
const inRoom = page(eq(records.roomId, param('roomId')))

export async function record(
  tx: Transaction,
  of: Pick<Row, 'roomId' | 'userId' | 'byId'>,
  entry: Entry,
): Promise<void> {
  await insertRecord(tx, {
    ...of,
    action: entry.action,
    reason: entry.reason?.trim() || null,
    until: entry.until ?? null,
    at: tx.now,
  })
}

async function readRecords(
  { db, accounts }: Context,
  { after, limit = defaultPageSize }: QueryOf<'GET /api/moderation'>,
  roomId: string | null,
): Promise<ReplyOf<'GET /api/moderation'>> {
  const before = after ? Number(after) : Number.MAX_SAFE_INTEGER
  if (!Number.isSafeInteger(before)) throw new AppError('invalid', 'after must be the next of an earlier page.')
  const found = await (roomId === null ? everywhere : inRoom)(db, { roomId, before, limit: limit + 1 })
  const users = await accounts.refs(db, new Set(found.flatMap(({ userId, byId }) => [userId, byId])))
  const shown = found.slice(0, limit).map(({ key, userId, byId, until, at, ...row }) => ({
    id: String(key),
    ...row,
    user: users.get(userId) as UserRef,
    by: users.get(byId) as UserRef,
    until: timeOrNull(until),
    at: isoTime(at),
  }))
  return { records: shown, next: found.length > limit ? (shown.at(-1)?.id ?? null) : null }
}

export function handleRecords(context: Context): void {
  const { api, db, rooms } = context
  api.handle('GET /api/moderation', ({ query: wanted }) => readRecords(context, wanted, null))
  api.handle('GET /api/rooms/:roomId/moderation', async ({ actor, params: { roomId }, query: wanted }) => {
    await rooms.access(db, actor, roomId, 'moderate')
    return readRecords(context, wanted, roomId)
  })
}
