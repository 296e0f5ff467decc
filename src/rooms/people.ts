import { and, eq, isNull, ne, or, sql } from 'drizzle-orm'
import {
  byName,
  equalsIfGiven,
  holdsSearch,
  isAccount,
  noSuchUser,
  pageByName,
  refColumns,
  systemUser,
} from '../accounts/index.js'
import { users } from '../accounts/tables.js'
import { type Actor, userRef } from '../platform/actor.js'
import { param, query, type Reader } from '../platform/database/index.js'
import type { UserRef } from '../protocol/common.js'
import type { Context } from './context.js'

/** Everyone, unless `confinedId` names a user: then that user, and those who share a room with them. */
const inSight = or(
  equalsIfGiven(users.id, 'confinedId'),
  sql`exists (select 1 from members as theirs join members as mine on mine.room_id = theirs.room_id
    where theirs.user_id = users.id and mine.user_id = ${param('confinedId')})`,
)
const sightOf = (actor: Actor): { confinedId: string } => ({ confinedId: actor.confined ? actor.id : '' })

const listUsers = query((orm) =>
  byName(
    orm.select({ ...refColumns, nameKey: users.nameKey }).from(users),
    users,
    isAccount,
    isNull(users.disabledAt),
    equalsIfGiven(users.kind, 'kind'),
    holdsSearch(users.nameKey),
    inSight,
  ),
)
const oneUser = query((orm) =>
  orm
    .select(refColumns)
    .from(users)
    .where(and(eq(users.id, param('userId')), or(eq(users.id, systemUser.id), inSight))),
)
const possibleMembers = query((orm, dialect) =>
  orm
    .select(refColumns)
    .from(users)
    .where(and(dialect.among(users.id, 'ids'), ne(users.id, systemUser.id), isNull(users.erasedAt), inSight)),
)

/** These users, each once. Throws for one that `actor` cannot see, or that cannot be in a room. */
export async function requireUsers(from: Reader, actor: Actor, ids: string[]): Promise<UserRef[]> {
  const found = await possibleMembers(from, { ids: JSON.stringify(ids), ...sightOf(actor) })
  const foundIds = new Set(found.map(({ id }) => id))
  const missing = ids.find((id) => !foundIds.has(id))
  if (missing !== undefined) throw noSuchUser(missing)
  return found
}

export async function requireUser(from: Reader, actor: Actor, id: string): Promise<UserRef> {
  return (await requireUsers(from, actor, [id]))[0] as UserRef
}

/** These routes are here and not with accounts because whom a confined user sees depends on their rooms. */
export function handlePeople({ api, db }: Context): void {
  api.handle('GET /api/users', async ({ actor, query: wanted }) => {
    const { rows, next } = await pageByName(db, listUsers, wanted, { kind: wanted.kind ?? '', ...sightOf(actor) })
    return { users: rows.map(userRef), next }
  })

  api.handle('GET /api/users/:userId', async ({ actor, params: { userId } }) => {
    const user = await oneUser.first(db, { userId, ...sightOf(actor) })
    if (!user) throw noSuchUser(userId)
    return user
  })
}
