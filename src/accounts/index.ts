import { and, eq, ne } from 'drizzle-orm'
import { type Actor, userRef } from '../platform/actor.js'
import { topic } from '../platform/bus.js'
import { inserter, param, query, type Reader, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { hashSecret, newId, newSecret, sameSecret } from '../platform/ids.js'
import type { Platform } from '../platform/index.js'
import type { Me } from '../protocol/accounts.js'
import type { UserRef } from '../protocol/common.js'
import { tokens, users } from './tables.js'

/** A user's name, rights or credentials changed: whoever holds an `Actor` of theirs should `refresh` it. */
export const userChanged = topic<{ userId: string }>('user.changed')

/** The sender of linkroom's own notices. */
export const systemUser: UserRef = { id: 'linkroom', name: 'linkroom', kind: 'bot' }

/** Who `LINKROOM_ADMIN_TOKEN` acts as. */
const scriptAdmin: Actor = { id: 'admin', name: 'Administrator', kind: 'bot', admin: true, confined: false }

export interface Accounts {
  /** Throws `unauthorized`. */
  authenticate(token: string): Promise<Actor>
  /** Each actor as it is now, or undefined where its credential no longer holds. */
  refresh(actors: Actor[]): Promise<(Actor | undefined)[]>
  /** The users that exist among `ids`. */
  refs(from: Reader, ids: Iterable<string>): Promise<Map<string, UserRef>>
  /** Creates a user with no way to sign in. */
  createUser(tx: Transaction, name: string, kind: UserRef['kind']): Promise<UserRef>
  /** The one-time code that makes the first administrator, while there is none. */
  setupCode(): Promise<string | undefined>
}

/** A name with case and width folded away. */
export function foldName(name: string): string {
  return name.normalize('NFKC').toLowerCase()
}

export function meOf(actor: Actor): Me {
  return { ...userRef(actor), admin: actor.admin, confined: actor.confined }
}

const plain = { username: null, hasPassword: false, sub: null, createdAt: new Date().toISOString(), disabledAt: null }
const refColumns = { id: users.id, name: users.name, kind: users.kind }
const insertUser = inserter(users)
const insertToken = inserter(tokens)
const findRefs = query((orm, dialect) => orm.select(refColumns).from(users).where(dialect.among(users.id, 'ids')))
const findAdmin = query((orm) =>
  orm
    .select(refColumns)
    .from(users)
    .where(and(eq(users.admin, 1), ne(users.id, scriptAdmin.id)))
    .limit(1),
)
const findByToken = query((orm) =>
  orm
    .select({ ...refColumns, admin: users.admin, credentialId: tokens.id })
    .from(tokens)
    .innerJoin(users, eq(users.id, tokens.userId))
    .where(eq(tokens.hash, param('hash'))),
)

export async function createAccounts({ db, env, api, keys }: Platform): Promise<Accounts> {
  const adminToken = env.secret('LINKROOM_ADMIN_TOKEN', 16)
  const adminHash = adminToken && hashSecret(adminToken)
  const store = async (tx: Transaction, user: UserRef, admin: boolean): Promise<UserRef> => {
    await insertUser(tx, { ...userRef(user), nameKey: foldName(user.name), admin: Number(admin), createdAt: tx.now })
    return user
  }
  const withToken = async (tx: Transaction, user: UserRef): Promise<UserRef & { token: string }> => {
    const token = newSecret('lr')
    await insertToken(tx, { id: newId(), hash: hashSecret(token), userId: user.id, createdAt: tx.now })
    return { ...user, token }
  }
  await db.write(async (tx) => {
    await store(tx, systemUser, false)
    if (adminToken) await store(tx, scriptAdmin, true)
  })
  const setupCode = async (from: Reader): Promise<string | undefined> =>
    (await findAdmin.first(from)) ? undefined : keys.sign('setup', '')

  const accounts: Accounts = {
    async authenticate(token) {
      const hash = hashSecret(token)
      if (hash === adminHash) return scriptAdmin
      const row = await findByToken.first(db, { hash })
      if (!row) throw new AppError('unauthorized', 'The token is unknown or has been revoked.')
      return { ...row, admin: row.admin === 1, confined: false }
    },
    refresh: async (actors) => actors,
    refs: async (from, ids) =>
      new Map((await findRefs(from, { ids: JSON.stringify([...ids]) })).map((user) => [user.id, user])),
    createUser: (tx, name, kind) => store(tx, { id: newId(), name, kind }, false),
    setupCode: () => setupCode(db),
  }

  api.identify = async ({ headers }) => {
    const token = headers.authorization?.match(/^bearer +(\S+)/i)?.[1]
    return token === undefined ? undefined : accounts.authenticate(token)
  }
  api.handle('GET /api/me', ({ actor }) => ({ ...meOf(actor), ...plain }))
  api.handle('POST /api/users', ({ body }) =>
    db.write(async (tx) => withToken(tx, await accounts.createUser(tx, body.name, body.kind))),
  )
  api.handle('POST /api/setup', ({ body }) =>
    db.write(async (tx) => {
      const code = await setupCode(tx)
      if (!code || !sameSecret(code, body.code)) throw new AppError('unauthorized', 'The setup code is wrong or used.')
      return {
        ...(await withToken(tx, await store(tx, { id: newId(), name: body.name, kind: 'person' }, true))),
        admin: true,
        confined: false,
        ...plain,
      }
    }),
  )
  return accounts
}
