import { getTableColumns, type SQL, sql } from 'drizzle-orm'
import type { SQLiteTable } from 'drizzle-orm/sqlite-core'
import type { Dialect, Orm, Params, Preparable } from './driver.js'
import type { Reader, Recipe } from './session.js'
import type { Transaction } from './transaction.js'

let recipes = 0

function recipe(build: Recipe['build']): Recipe {
  return { index: recipes++, build }
}

export interface Query<Row> {
  (from: Reader, params?: Params): Promise<Row[]>
  first(from: Reader, params?: Params): Promise<Row | undefined>
}

/** A value given when the query runs. `limit()` takes `sql.placeholder(name)` instead. */
export function param(name: string): SQL<never> {
  return sql`${sql.placeholder(name)}`
}

/** A select, or a write with `returning()`, prepared once for each connection. */
export function query<Row>(build: (orm: Orm, dialect: Dialect) => Preparable & PromiseLike<Row[]>): Query<Row> {
  const made = recipe(build)
  const all = (from: Reader, params: Params = {}): Promise<Row[]> => from.rows(made, params) as Promise<Row[]>
  return Object.assign(all, { first: async (from: Reader, params?: Params) => (await all(from, params))[0] })
}

/** A write, prepared once. It resolves to the number of rows that it changed. */
export function statement(
  build: (orm: Orm, dialect: Dialect) => Preparable,
): (tx: Transaction, params?: Params) => Promise<number> {
  const made = recipe(build)
  return (tx, params = {}) => tx.run(made, params)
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
