import t from 'tap'
import { migrationsOf } from '../../dist/platform/database/migrations.js'
import { withDatabase } from '../operations/support/database.js'
import { schemaOf } from '../operations/support/schema.js'
import { tempDir } from '../support/app.js'
import { runCli } from '../support/process.js'
import { ask, tempPostgres } from './support/postgres.js'

const postgres = await tempPostgres(t)

async function migrated(db) {
  await db.migrate(migrationsOf(db.dialect).migrationsFolder)
  return schemaOf(db)
}

t.test('both databases are migrated to the same tables, keys and indexes', async (t) => {
  const sqlite = await withDatabase({ LINKROOM_DATA_DIR: tempDir(t) }, migrated)
  await withDatabase({ LINKROOM_DATABASE_URL: postgres.url }, async (db) => {
    const made = await migrated(db)
    // PostgreSQL rewords an index's condition, so it is asked to reword SQLite's too.
    for (const [table, { indexes }] of Object.entries(sqlite)) {
      for (const index of Object.values(indexes).filter(({ where }) => where)) {
        await db.all(`create index trial on "${table}" ((1)) where ${index.where}`)
        const reworded =
          "select pg_get_expr(indpred, indrelid) as text from pg_index where indexrelid = 'trial'::regclass"
        index.where = (await db.all(reworded))[0].text
        await db.all('drop index trial')
      }
    }
    t.ok(made.messages.indexes.messages_by_client_id.where)
    t.strictSame(made, sqlite)
  })
})

t.test('a database that linkroom cannot use is refused in one line, with no password', async (t) => {
  const serve = (url) => runCli(['serve'], { LINKROOM_DATA_DIR: tempDir(t), LINKROOM_DATABASE_URL: url }).exited
  const named = (name) => postgres.url.replace(/postgres$/, name)
  await ask(postgres.url, "create database latin encoding 'LATIN1' template template0")
  await ask(postgres.url, "insert into __drizzle_migrations (hash, created_at) values ('later', 9e12)")
  const cases = [
    [named('absent'), /database "absent" does not exist/],
    [named('latin'), /encoding is LATIN1/],
    [postgres.url.replace(/:[^:]*@/, ':hunter2@'), /password authentication failed/],
    [postgres.url.replace(/:[^:]*@/, ':hunter2#/@'), /not a valid URL/],
    [postgres.url, /newer release/],
  ]
  for (const [url, cause] of cases) {
    const { code, stderr } = await serve(url)
    t.match({ code, stderr }, { code: 1, stderr: cause })
    t.match(stderr, /^linkroom: .*\n$/)
    t.notMatch(stderr, /hunter2/)
  }
})
