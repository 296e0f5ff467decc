import type { SQL, SQLWrapper } from 'drizzle-orm'
import type { BaseSQLiteDatabase } from 'drizzle-orm/sqlite-core'
import type { QueryCache } from './cache.js'

/** Drizzle's builders. Tables are declared once, with the SQLite builders, and PostgreSQL's dialect renders them too. */
export type Orm = Pick<
  BaseSQLiteDatabase<'async', unknown>,
  'select' | 'selectDistinct' | 'insert' | 'update' | 'delete'
>

export type Value = string | number | null
export type Params = Record<string, Value>

/** The few things that the two databases spell differently. */
export interface Dialect {
  name: 'sqlite' | 'postgres'
  /** `column IN (…)`, for a list of any length. Pass the parameter `name` as `JSON.stringify(list)`. */
  among(column: SQLWrapper, name: string, type?: 'text' | 'bigint'): SQL
}

/** A drizzle query, ready to be prepared. */
export interface Preparable {
  prepare(name?: string): unknown
  toSQL(): { sql: string; params: unknown[] }
}

export interface Connection {
  orm: Orm
  /** Absent in a snapshot, and outside a transaction where other servers write too. */
  cache?: QueryCache
  /** Prepares a query that gives rows. */
  prepareRows(query: Preparable, name: string): (params: Params) => unknown[] | Promise<unknown[]>
  /** Prepares a write, which takes its values in order and gives the number of rows changed. */
  prepareWrite(text: string, name: string): (values: unknown[]) => number | Promise<number>
  /** For what the builders cannot say, such as full-text search. */
  execute(statement: SQL): Promise<unknown[]>
}

/** Carries notifications between the servers of one database. */
export interface Channel {
  /** Best effort. The sender does not hear its own. */
  notify(text: string): void
  listen(onText: (text: string) => void, onReconnect: () => void): Promise<void>
}

/** What `Database` needs of SQLite or PostgreSQL. */
export interface Driver {
  dialect: Dialect
  channel?: Channel
  /** Sees only what is committed. */
  reader(): Connection
  writer: Connection
  /** The same database with a second writing connection, where it can have one. */
  aside?: Driver
  /** Whether, at this instant, `writer` sees just what `reader` does. */
  writerIdle?(): boolean
  snapshot<T>(read: (connection: Connection) => Promise<T>): Promise<T>
  begin(): Promise<void>
  /** Holds these names until the transaction ends. Absent where one writer excludes all others anyway. */
  lock?(names: string[]): Promise<void>
  commit(): void | Promise<void>
  /**
   * Where `commit` alone does not: puts the last commit on disk, and then lets readers see it. The next transaction may
   * begin meanwhile, but not commit. After a failure, `begin` tries again before it resolves.
   */
  sync?(): Promise<void>
  rollback(): void | Promise<void>
  /** Removes deleted data from the database's log. `flush` makes an empty write. False where a reader was in the way. */
  emptyLog?(flush: () => Promise<unknown>): Promise<boolean>
  /** Whether the transaction lost a race and may simply be run again. */
  shouldRerun(error: unknown): boolean
  /** Names the cause when an error means that the database cannot serve anyone for now. */
  outage(error: unknown): string | undefined
  close(): Promise<void>
}
