// The common queries on one table. A join or an order takes `query` and drizzle's builders.

import { and, eq, getTableColumns, type SQL, sql } from 'drizzle-orm'
import { toSnakeCase } from 'drizzle-orm/casing'
import type { SelectResultFields } from 'drizzle-orm/query-builders/select.types'
import {
  getTableConfig,
  type SelectedFieldsFlat,
  type SQLiteColumn,
  type SQLiteTable,
  type SQLiteUpdateSetSource,
} from 'drizzle-orm/sqlite-core'
import type { Dialect, Orm } from './driver.js'
import { bulkInserter, param, type Query, query, statement } from './query.js'

type ColumnName<T extends SQLiteTable> = keyof T['$inferSelect'] & string
type Statement = ReturnType<typeof statement>

/** A column's name means that the column equals the parameter of that name. A row must meet every condition. */
type Condition<T extends SQLiteTable> = ColumnName<T> | SQL | ReturnType<typeof among> | undefined

/** `dialect.among`, as a condition. */
export function among(...args: Parameters<Dialect['among']>): (dialect: Dialect) => SQL {
  return (dialect) => dialect.among(...args)
}

function allOf<T extends SQLiteTable>(table: T, where: Condition<T>[], dialect: Dialect): SQL | undefined {
  const conditions = where.map((each) => {
    if (typeof each === 'string') return eq(getTableColumns(table)[each] as SQLiteColumn, param(each))
    return typeof each === 'function' ? each(dialect) : each
  })
  return and(...conditions)
}

export function selector<Fields extends SelectedFieldsFlat, T extends SQLiteTable>(
  fields: Fields,
  table: T,
  ...where: Condition<T>[]
): Query<SelectResultFields<Fields>> {
  const from = (orm: Orm) => orm.select(fields as SelectedFieldsFlat).from(table as SQLiteTable)
  return query((orm, dialect) => from(orm).where(allOf(table, where, dialect))) as never
}

/** Selects whole rows. */
export function finder<T extends SQLiteTable>(table: T, ...where: Condition<T>[]): Query<T['$inferSelect']> {
  return selector(getTableColumns(table), table, ...where) as never
}

/** `set` is the new values, or the names of columns that take the parameters of the same names. */
export function updater<T extends SQLiteTable>(
  table: T,
  set: SQLiteUpdateSetSource<T> | ColumnName<T>[],
  ...where: Condition<T>[]
): Statement {
  const values = Array.isArray(set) ? Object.fromEntries(set.map((name) => [name, param(name)])) : set
  return statement((orm, dialect) =>
    orm
      .update(table)
      .set(values as SQLiteUpdateSetSource<T>)
      .where(allOf(table, where, dialect)),
  )
}

export function deleter<T extends SQLiteTable>(table: T, ...where: Condition<T>[]): Statement {
  return statement((orm, dialect) => orm.delete(table).where(allOf(table, where, dialect)))
}

/** Inserts rows. A stored row with the same primary key takes the new one's `columns`, or by default all of them. */
export function upserter<T extends SQLiteTable>(
  table: T,
  ...columns: ColumnName<T>[]
): ReturnType<typeof bulkInserter<T>> {
  const all = getTableColumns(table)
  const target = getTableConfig(table).primaryKeys[0]?.columns ?? Object.values(all).filter(({ primary }) => primary)
  const set = Object.entries(all)
    .filter(([name, column]) => (columns.length > 0 ? columns.includes(name) : !target.includes(column)))
    .map(([name, column]) => [name, sql`excluded.${sql.identifier(toSnakeCase(column.name))}`])
  return bulkInserter(table, (insert) => insert.onConflictDoUpdate({ target, set: Object.fromEntries(set) }))
}
