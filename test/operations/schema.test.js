import { readdirSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { is } from 'drizzle-orm'
import { toSnakeCase } from 'drizzle-orm/casing'
import { getTableConfig, SQLiteSyncDialect, SQLiteTable } from 'drizzle-orm/sqlite-core'
import t from 'tap'
import { migrationsOf } from '../../dist/platform/database/migrations.js'
import { tempDir } from '../support/app.js'
import { withDatabase } from './support/database.js'
import { schemaOf } from './support/schema.js'

const dist = new URL('../../dist/', import.meta.url)
const renderer = new SQLiteSyncDialect({ casing: 'snake_case' })
const nameOf = (column) => (column.keyAsName ? toSnakeCase(column.name) : column.name)

function declared(table) {
  const { name, columns, primaryKeys, indexes } = getTableConfig(table)
  const describeColumn = (column) => [nameOf(column), { type: column.getSQLType(), required: column.notNull }]
  const describeIndex = ({ config }) => [
    config.name,
    {
      columns: config.columns.map(nameOf),
      unique: config.unique,
      where: config.where && renderer.sqlToQuery(config.where).sql.replace(/\s+/g, ' ').trim(),
    },
  ]
  return [
    name,
    {
      columns: Object.fromEntries(columns.map(describeColumn)),
      key: (primaryKeys[0]?.columns ?? columns.filter((column) => column.primary)).map(nameOf),
      indexes: Object.fromEntries(indexes.map(describeIndex)),
    },
  ]
}

t.test('the migrations make exactly the tables that the features declare', async (t) => {
  const tables = []
  for (const file of readdirSync(dist, { recursive: true }).filter((path) => basename(path) === 'tables.js')) {
    tables.push(...Object.values(await import(new URL(file, dist))).filter((each) => is(each, SQLiteTable)))
  }
  const made = await withDatabase({ LINKROOM_DATA_DIR: tempDir(t) }, async (db) => {
    await db.migrate(migrationsOf('sqlite').migrationsFolder)
    return schemaOf(db)
  })
  t.ok(made.messages.indexes.messages_by_client_id.unique)
  const expected = Object.fromEntries(tables.map(declared).filter(([name]) => !name.startsWith('search')))
  t.strictSame(made, expected, 'if not, run: npm run migrations -- NAME')
})

t.test('both databases have the same migrations, in the order of their time stamps', async (t) => {
  const journal = (dialect) =>
    JSON.parse(readFileSync(`${migrationsOf(dialect).migrationsFolder}/meta/_journal.json`)).entries
  const [sqlite, postgres] = [journal('sqlite'), journal('postgres')]
  t.strictSame(
    postgres.map(({ tag }) => tag),
    sqlite.map(({ tag }) => tag),
  )
  // The migrator passes over a migration that is older than the last one applied.
  for (const entries of [sqlite, postgres])
    t.ok(entries.every(({ when }, at) => at === 0 || when > entries[at - 1].when))
})
