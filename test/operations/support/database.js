import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { drizzle as drizzleSqlite } from 'drizzle-orm/better-sqlite3'
import { migrate as migrateSqlite } from 'drizzle-orm/better-sqlite3/migrator'
import { drizzle as drizzlePostgres } from 'drizzle-orm/node-postgres'
import { migrate as migratePostgres } from 'drizzle-orm/node-postgres/migrator'
import { postgresClient } from '../../../dist/platform/database/postgres-pool.js'

/** Search is indexed differently in each database, and can be rebuilt from the rest. */
const holdsData = (table) => !/^(sqlite_|__drizzle|search)/.test(table)

function openSqlite(dataDir) {
  const db = new Sqlite(join(dataDir, 'linkroom.db'))
  return {
    dialect: 'sqlite',
    async all(text, ...values) {
      const statement = db.prepare(text)
      return statement.reader ? statement.all(values) : statement.run(values)
    },
    columnsSql: `select t.name as "table", c.name, lower(c.type) as type, c."notnull" as required
      from pragma_table_list t, pragma_table_info(t.name) c where t.schema = 'main' and t.type = 'table'`,
    migrate: (migrationsFolder) => migrateSqlite(drizzleSqlite(db), { migrationsFolder }),
    close: () => db.close(),
  }
}

async function openPostgres(url) {
  const client = postgresClient(url)
  await client.connect()
  return {
    dialect: 'postgres',
    async all(text, ...values) {
      let count = 0
      const numbered = text.replaceAll('?', () => `$${++count}`)
      return (await client.query(numbered, values)).rows
    },
    columnsSql: `select table_name as "table", column_name as name, replace(data_type, 'bigint', 'integer') as type,
      is_nullable = 'NO' as required from information_schema.columns where table_schema = 'public'`,
    migrate: (migrationsFolder) =>
      migratePostgres(drizzlePostgres(client), { migrationsFolder, migrationsSchema: 'public' }),
    close: () => client.end(),
  }
}

/** Runs `use` with an installation's database, reached without linkroom. `all(sql, ...values)` takes `?` for values. */
export async function withDatabase(settings, use) {
  const url = settings.LINKROOM_DATABASE_URL
  const db = url ? await openPostgres(url) : openSqlite(settings.LINKROOM_DATA_DIR)
  try {
    return await use(db)
  } finally {
    await db.close()
  }
}

/** `{ table: { column: { type, required } } }` */
export async function columnsOf(db) {
  const tables = {}
  for (const { table, name, type, required } of await db.all(db.columnsSql)) {
    if (holdsData(table)) tables[table] = { ...tables[table], [name]: { type, required: Boolean(required) } }
  }
  return tables
}

/** Every row of these tables and columns, or else of all, in an order that both databases share. */
export async function rowsOf(db, tables) {
  const rows = {}
  for (const [table, columns] of Object.entries(tables ?? (await columnsOf(db)))) {
    const names = Object.keys(columns).sort()
    const found = await db.all(`select "${names.join('", "')}" from "${table}"`)
    rows[table] = found
      .map((row) => JSON.stringify(row))
      .sort()
      .map((row) => JSON.parse(row))
  }
  return rows
}

export function insertRow(db, table, row) {
  const names = Object.keys(row)
  const text = `insert into "${table}" ("${names.join('", "')}") values (${names.map(() => '?')})`
  return db.all(text, ...Object.values(row))
}

/** A row that fits `columns`. No value of it is in another row, so no unique index minds. */
export function madeUpRow(columns, index) {
  const value = (name, type, at) =>
    type === 'integer' ? 2 ** 40 + index * 100 + at : `${name} ${index} '"\\ 上海 🙂\n`
  return Object.fromEntries(
    Object.entries(columns).map(([name, { type, required }], at) => [
      name,
      required || index % 2 === 0 ? value(name, type, at) : null,
    ]),
  )
}

/** Puts a few made-up rows into every table, whichever there are. */
export async function fillEveryTable(db) {
  for (const [table, columns] of Object.entries(await columnsOf(db))) {
    for (const index of [0, 1, 2]) await insertRow(db, table, madeUpRow(columns, index))
  }
}
