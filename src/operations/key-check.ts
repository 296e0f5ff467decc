import { eq, sql } from 'drizzle-orm'
import { logState } from '../events/tables.js'
import { param, query, statement } from '../platform/database/index.js'
import type { Platform } from '../platform/index.js'

const name = 'key fingerprint'

const findFingerprint = query((orm) => orm.select().from(logState).where(eq(logState.name, name)))
const saveFingerprint = statement((orm) =>
  orm
    .insert(logState)
    .values({ name, value: param('value') })
    .onConflictDoUpdate({ target: logState.name, set: { value: sql`excluded.value` } }),
)

/** A server with the wrong key starts well and fails much later, at a mirror or a signed link, so this says so at once. */
export async function warnOfChangedKey({ db, keys, log }: Platform): Promise<void> {
  const value = keys.sign(name, '')
  const known = (await findFingerprint.first(db))?.value
  if (known === value) return
  await db.write((tx) => saveFingerprint(tx, { value }))
  if (known === undefined) return
  log.warn(
    'The secret key is not the one that this database was last served with, so stored secrets may be unreadable. ' +
      'Servers that share a database need the same LINKROOM_SECRET_KEY.',
  )
}
