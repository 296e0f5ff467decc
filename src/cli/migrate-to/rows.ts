import type Sqlite from 'better-sqlite3'
import pg from 'pg'
import { OperatorError } from '../../platform/errors.js'
import { Progress } from './progress.js'

const rowsPerInsert = 5_000
const charactersPerInsert = 4_000_000

const quote = pg.escapeIdentifier

/** Asked of the database, so that none can be forgotten. Each database indexes search its own way, and rebuilds that. */
function tablesOf(source: Sqlite.Database): string[] {
  const all = "select name from pragma_table_list where schema = 'main' and type = 'table' order by name"
  return (source.prepare(all).pluck().all() as string[]).filter((name) => !/^(sqlite_|__drizzle|search)/.test(name))
}

/** Copies every table in one transaction, so that a failure leaves `target` empty. Gives the number of rows. */
export async function copyTables(source: Sqlite.Database, target: pg.Client): Promise<number> {
  const tables = tablesOf(source)
  await target.query('begin')
  // Keeps out a server that is started too early.
  await target.query(`lock table ${tables.map(quote).join()} in access exclusive mode`)
  await refuseRows(source, target)
  let total = 0
  for (const table of tables) total += await copyTable(source, target, table)
  await target.query('commit')
  return total
}

export async function refuseRows(source: Sqlite.Database, target: pg.Client): Promise<void> {
  for (const table of tablesOf(source)) {
    if ((await target.query(`select 1 from ${quote(table)} limit 1`)).rowCount === 0) continue
    throw new OperatorError(
      `the PostgreSQL database is not empty (${table} has rows). Give one that no linkroom server has run on`,
    )
  }
}

async function copyTable(source: Sqlite.Database, target: pg.Client, table: string): Promise<number> {
  const count = `select count(*) as count from ${quote(table)}`
  const expected = source.prepare(count).pluck().get() as number
  const progress = new Progress(table, expected)
  const select = source.prepare(`select * from ${quote(table)}`)
  const columns = select.columns().map(({ name }) => quote(name))
  const insert = `insert into ${quote(table)} (${columns})
    select ${columns} from json_populate_recordset(null::${quote(table)}, $1)`
  let batch: string[] = []
  let characters = 0
  const flush = async (): Promise<void> => {
    await target.query(insert, [`[${batch}]`])
    progress.advance(batch.length)
    batch = []
    characters = 0
  }
  for (const row of select.iterate()) {
    const json = JSON.stringify(row, withoutNul)
    characters += json.length
    if (batch.push(json) === rowsPerInsert || characters >= charactersPerInsert) await flush()
  }
  await flush()

  const copied = (await target.query(count)).rows[0].count
  if (copied !== expected) throw new OperatorError(`${table} has ${expected} rows, and ${copied} arrived`)
  await continueIdentities(source, target, table)
  await target.query(`analyze ${quote(table)}`)
  progress.print()
  return copied
}

/** PostgreSQL's text cannot hold NUL. No client can store one, but what another system answered may have had one. */
function withoutNul(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\ufffd') : value
}

/** Rows that bring their own keys do not move the sequence that numbers the next. */
async function continueIdentities(source: Sqlite.Database, target: pg.Client, table: string): Promise<void> {
  // An AUTOINCREMENT table never gives a key twice, even once the newest rows are deleted.
  const counts = source.prepare("select 1 from sqlite_master where name = 'sqlite_sequence'").get()
  const given = counts && source.prepare('select seq from sqlite_sequence where name = ?').pluck().get(table)
  const identities = "select attname from pg_attribute where attrelid = $1::regclass and attidentity <> ''"
  for (const { attname } of (await target.query(identities, [quote(table)])).rows) {
    const next = `greatest(max(${quote(attname)}), $3::bigint) + 1`
    await target.query(`select setval(pg_get_serial_sequence($1, $2), ${next}, false) from ${quote(table)}`, [
      quote(table),
      attname,
      given ?? 0,
    ])
  }
}
