import { eq, isNull } from 'drizzle-orm'
import { type Actor, userRef } from '../platform/actor.js'
import { among, cached, param, query, selector } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { hashSecret } from '../platform/ids.js'
import { type Context, toActor } from './context.js'
import { type Claims, userOfClaims } from './external.js'
import type { VerifyJwt } from './jwt.js'
import { tokens, users } from './tables.js'
import { addBuiltIn, refColumns, scriptAdmin } from './users.js'

export type Authenticate = (token: string) => Promise<Actor>

const holderByHash = query((orm) =>
  orm
    .select({
      ...refColumns,
      admin: users.admin,
      disabledAt: users.disabledAt,
      credentialId: tokens.id,
      expiresAt: tokens.expiresAt,
    })
    .from(tokens)
    .innerJoin(users, eq(users.id, tokens.userId))
    .where(eq(tokens.hash, param('hash'))),
)
const enabledUsers = selector(
  { ...refColumns, admin: users.admin, sub: users.sub },
  users,
  among(users.id, 'ids'),
  isNull(users.disabledAt),
)
const expiries = selector({ id: tokens.id, expiresAt: tokens.expiresAt }, tokens, among(tokens.id, 'ids'))

type Holder = Awaited<ReturnType<typeof holderByHash.first>>

/** `linkroom reset-password` ends sessions from another process, which the cache does not notice. */
const cachedHolder = cached<Holder>(500)

export async function actorOfClaims(context: Context, claims: Claims): Promise<Actor> {
  const user = await userOfClaims(context, claims)
  if (user.disabledAt !== null) throw new AppError('account_disabled')
  const { picture, issuedAt } = claims
  if (typeof picture === 'string') context.onPictureClaim?.({ userId: user.id, picture, issuedAt })
  return Object.assign(toActor(context, user), { expiresAt: claims.expiresAt })
}

/** With no id, the built-in administrator. */
export async function actorOfUser(context: Context, userId = scriptAdmin.id): Promise<Actor> {
  const user = await enabledUsers.first(context.db, { ids: JSON.stringify([userId]) })
  if (user) return toActor(context, user)
  if (userId !== scriptAdmin.id) throw new AppError('no_such_user', { id: userId })
  await context.db.write((tx) => addBuiltIn(tx, scriptAdmin, true))
  return scriptAdmin
}

export function createAuthenticate(context: Context, adminToken?: string, verifyJwt?: VerifyJwt): Authenticate {
  const adminHash = adminToken && hashSecret(adminToken)

  async function byJwt(token: string): Promise<Actor> {
    if (!verifyJwt) throw new AppError('jwt_not_set_up')
    return actorOfClaims(context, await verifyJwt(token))
  }

  return async (token) => {
    const hash = hashSecret(token)
    if (hash === adminHash) return scriptAdmin
    // Stored tokens hold no dots.
    if (token.includes('.')) return byJwt(token)
    const row = await cachedHolder(context.db, hash, (from) => holderByHash.first(from, { hash }))
    if (!row) throw new AppError('token_unknown')
    const { credentialId, expiresAt } = row
    if (row.disabledAt !== null) throw new AppError('account_disabled')
    if (expiresAt !== null && expiresAt <= Date.now()) throw new AppError('token_expired')
    // V8 is slow to add fields after a spread.
    const rights = { admin: row.admin === 1, confined: false, credentialId, expiresAt: expiresAt ?? undefined }
    return Object.assign(userRef(row), rights)
  }
}

/** Two queries, however many actors. */
export async function refreshActors(context: Context, actors: Actor[]): Promise<(Actor | undefined)[]> {
  const among = (field: 'id' | 'credentialId'): { ids: string } => ({
    ids: JSON.stringify([...new Set(actors.flatMap((actor) => actor[field] ?? []))]),
  })
  const enabled = new Map((await enabledUsers(context.db, among('id'))).map((user) => [user.id, user]))
  const stored = new Map((await expiries(context.db, among('credentialId'))).map((row) => [row.id, row.expiresAt]))
  const now = Date.now()
  return actors.map((actor) => {
    const { credentialId } = actor
    const user = enabled.get(actor.id)
    if (!user || (credentialId && !stored.has(credentialId))) return undefined
    const expiresAt = credentialId ? (stored.get(credentialId) ?? undefined) : actor.expiresAt
    return expiresAt !== undefined && expiresAt <= now
      ? undefined
      : { ...toActor(context, user), credentialId, expiresAt }
  })
}
