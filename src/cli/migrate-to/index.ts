import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { migratePostgres } from '../../platform/database/postgres.js'
import { postgresClient } from '../../platform/database/postgres-pool.js'
import { openSqlite } from '../../platform/database/sqlite.js'
import { Env } from '../../platform/env.js'
import { OperatorError } from '../../platform/errors.js'
import { keyFileName } from '../../platform/keys.js'
import { readSettings } from '../../platform/settings.js'
import type { Environment } from '../environment.js'
import { counted, existingDatabase, explained } from '../installation.js'
import { copyTables, refuseRows } from './rows.js'

/** `linkroom migrate-to URL` */
export async function migrateTo(environment: Environment, url: string): Promise<void> {
  const env = new Env(environment)
  const { dataDir } = readSettings(env)
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new OperatorError('migrate-to takes a URL such as postgres://USER:PASSWORD@HOST/DATABASE.')
  }
  const file = existingDatabase(dataDir)
  // Opened as a server would, which keeps any server out and brings its tables level with PostgreSQL's.
  const held = openSqlite(dataDir, true)
  const source = new Sqlite(file, { readonly: true })
  try {
    await migratePostgres(url)
    const target = postgresClient(url)
    try {
      await target.connect()
      await refuseRows(source, target)
      const rows = await copyTables(source, target)
      console.log(`\nCopied ${counted(rows, 'row')}, and the counts match. ${dataDir} still holds all that it did.`)
    } catch (error) {
      throw explained('No row was copied', error)
    } finally {
      await target.end()
    }
  } finally {
    source.close()
    await held.close()
  }
  console.log('Start the server with LINKROOM_DATABASE_URL set to that URL. It rebuilds the search index by itself.')
  if (!env.text('LINKROOM_SECRET_KEY')) {
    console.log(`Give every other server the content of ${join(dataDir, keyFileName)} as LINKROOM_SECRET_KEY.`)
  }
}
