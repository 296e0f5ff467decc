import { getTableColumns, is, Param, Placeholder, type SQL, sql } from 'drizzle-orm'
import type { SQLiteInsertBase, SQLiteTable } from 'drizzle-orm/sqlite-core'
import { Recorder } from './cache.js'
import type { Connection, Dialect, Orm, Params, Preparable } from './driver.js'
import type { Reader } from './session.js'
import { Transaction } from './transaction.js'

let names = 0

/** Prepares at first use on each connection. */
function perConnection<T>(prepare: (from: Reader, name: string) => T): (from: Reader) => T {
  const name = `q${names++}`
  const prepared = new WeakMap<Connection, T>()
  return (from) => {
    let made = prepared.get(from.connection)
    if (!made) {
      made = prepare(from, name)
      prepared.set(from.connection, made)
    }
    return made
  }
}

export interface Query<Row> {
  (from: Reader, params?: Params): Promise<Row[]>
  first(from: Reader, params?: Params): Promise<Row | undefined>
}

/** A value given when the query runs. `limit()` takes `sql.placeholder(name)` instead. */
export function param(name: string): SQL<never> {
  return sql`${sql.placeholder(name)}`
}

/** A select, or a write with `returning()`. */
export function query<Row>(build: (orm: Orm, dialect: Dialect) => Preparable & PromiseLike<Row[]>): Query<Row> {
  const prepared = perConnection(({ connection, dialect }, name) => {
    const built = build(connection.orm, dialect)
    const text = built.toSQL().sql
    const tables = Array.from(text.matchAll(/\b(?:from|join) "(\w+)"/g), ([, table]) => table as string)
    return { writes: !text.startsWith('select'), tables, rows: connection.prepareRows(built, name) }
  })
  const run = (from: Reader, params: Params = {}): Row[] | Promise<Row[]> => {
    const { writes, tables, rows } = prepared(from)
    if (from instanceof Recorder) for (const table of tables) from.tables.add(table)
    if (writes && from instanceof Transaction) from.effects++
    const warm = writes ? undefined : from.warm
    return (warm ? prepared(warm).rows : rows)(params) as Row[] | Promise<Row[]>
  }
  const all = async (from: Reader, params?: Params): Promise<Row[]> => run(from, params)
  return Object.assign(all, { first: async (from: Reader, params?: Params) => (await run(from, params))[0] })
}

/** A write. It resolves to the number of rows that it changed. */
export function statement(
  build: (orm: Orm, dialect: Dialect) => Preparable,
): (tx: Transaction, params?: Params) => Promise<number> {
  const prepared = perConnection(({ connection, dialect }, name) => {
    const { sql: text, params: slots } = build(connection.orm, dialect).toSQL()
    const readers = slots.map(slotReader)
    const write = connection.prepareWrite(text, name)
    return (params: Params) => write(readers.map((read) => read(params)))
  })
  return async (tx, params = {}) => {
    tx.effects++
    return prepared(tx)(params)
  }
}

// Drizzle works out what each slot is at every call, which costs as much as a small insert itself.
function slotReader(slot: unknown): (params: Params) => unknown {
  const inner = is(slot, Param) ? slot.value : slot
  if (!is(inner, Placeholder)) return () => slot
  const { name } = inner
  return (params) => {
    const value = params[name]
    if (value === undefined) throw new Error(`No value for the parameter "${name}"`)
    return value
  }
}

/** For `values()`: a parameter for each column, named as the column is, less those in `except`. */
export function everyColumn<T extends SQLiteTable>(
  table: T,
  ...except: (keyof T['$inferSelect'])[]
): T['$inferInsert'] {
  const names = Object.keys(getTableColumns(table)).filter((name) => !except.includes(name))
  return Object.fromEntries(names.map((name) => [name, param(name)]))
}

/** Inserts one whole row. It resolves to 0, and changes nothing, where a unique key of the row is taken. */
export function inserter<T extends SQLiteTable>(
  table: T,
): (tx: Transaction, row: T['$inferSelect']) => Promise<number> {
  return statement((orm) => orm.insert(table).values(everyColumn(table)).onConflictDoNothing()) as never
}

const bulkSizes = [64, 16, 4, 1]

/**
 * Inserts any number of rows in few statements, and resolves to how many went in. `finish` may add an `onConflict…`
 * clause with no parameters. The columns in `except` are left to the database.
 */
export function bulkInserter<T extends SQLiteTable, Except extends keyof T['$inferSelect'] = never>(
  table: T,
  finish: (insert: SQLiteInsertBase<T, 'async', unknown>) => Preparable = (insert) => insert,
  ...except: Except[]
): (tx: Transaction, rows: readonly Omit<T['$inferSelect'], Except>[]) => Promise<number> {
  const slots = everyColumn(table, ...except)
  const columns = Object.keys(slots)
  const sizes = bulkSizes.map((size) => ({
    size,
    prepared: perConnection(({ connection }, name) =>
      connection.prepareWrite(finish(connection.orm.insert(table).values(Array(size).fill(slots))).toSQL().sql, name),
    ),
  }))
  return async (tx, rows) => {
    tx.effects++
    const chunks: { start: number; end: number; prepared: (typeof sizes)[number]['prepared'] }[] = []
    let start = 0
    for (const { size, prepared } of sizes) {
      for (; start + size <= rows.length; start += size) chunks.push({ start, end: start + size, prepared })
    }
    let inserted = 0
    await tx.each(chunks, async ({ start, end, prepared }) => {
      const values: unknown[] = []
      for (let at = start; at < end; at++) for (const column of columns) values.push((rows[at] as Params)[column])
      const changed = await prepared(tx)(values)
      inserted += changed
    })
    return inserted
  }
}
