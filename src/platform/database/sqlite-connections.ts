import Sqlite from 'better-sqlite3'
import { Column, is, SQL } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/better-sqlite3'
import { SQLiteSelectBase, SQLiteSyncDialect } from 'drizzle-orm/sqlite-core'
import { anyTable, QueryCache, tableWritten } from './cache.js'
import type { Connection, Orm, Params, Preparable } from './driver.js'

const casing = 'snake_case'
const renderer = new SQLiteSyncDialect({ casing })

/** The names of a select's fields, unless its rows hold nested objects. */
function flatFields(query: Preparable): string[] | undefined {
  if (!is(query, SQLiteSelectBase)) return undefined
  const { fields } = query._.config
  const flat = Object.values(fields).every((field) => is(field, Column) || is(field, SQL) || is(field, SQL.Aliased))
  return flat ? Object.keys(fields) : undefined
}

/** `onWrite` hears of every statement that may change a table, however it was made. */
export function connect(client: Sqlite.Database, onWrite?: (table: string) => void): Connection {
  function logQuery(text: string): void {
    const table = tableWritten(text)
    if (table) onWrite?.(table)
  }
  // SQLite compiles a statement again at every run if its limit is a bare parameter, as drizzle makes every limit.
  const prepare = (text: string): Sqlite.Statement => client.prepare(text.replaceAll('limit ?', 'limit +?'))
  const logger = onWrite && { logQuery }
  return {
    orm: drizzle({ client: { prepare } as Sqlite.Database, casing, logger }) as unknown as Orm,
    prepareRows(query) {
      const prepared = query.prepare() as { all(params: Params): unknown[]; values(params: Params): unknown[][] }
      const names = flatFields(query)
      if (!names) return (params) => prepared.all(params)
      // Drizzle works out what each cell is for every row, which costs as much as reading it.
      return (params) =>
        prepared.values(params).map((cells) => {
          const row: Record<string, unknown> = {}
          for (let at = 0; at < names.length; at++) row[names[at] as string] = cells[at]
          return row
        })
    },
    prepareWrite(text) {
      // A failed write rolls the transaction back, so SQLite need not copy each page to undo one statement alone.
      const prepared = prepare(text.replace(/^insert into/, 'insert or fail into'))
      const table = tableWritten(text) ?? anyTable
      return (values) => {
        const { changes } = prepared.run(...values)
        if (changes > 0) onWrite?.(table)
        return changes
      }
    },
    async execute(statement) {
      const { sql: text, params } = renderer.sqlToQuery(statement)
      const prepared = prepare(text)
      if (!prepared.readonly) logQuery(text)
      if (prepared.reader) return prepared.all(params)
      prepared.run(params)
      return []
    },
  }
}

interface Opened {
  client: Sqlite.Database
  connection: Connection
  begin: Sqlite.Statement
  touch: Sqlite.Statement
  end: Sqlite.Statement
  snapshots: number
}

/**
 * The read-only connection. Snapshots share it with plain reads. One that is still open at a commit keeps it, and
 * everyone else moves to a new connection, so a slow snapshot hides nothing from them.
 */
export class Readers {
  private readonly cache = new QueryCache()
  private opened: Opened
  connection: Connection

  constructor(private readonly file: string) {
    this.opened = this.open()
    this.connection = { ...this.opened.connection, cache: this.cache }
  }

  async snapshot<T>(read: (connection: Connection) => Promise<T>): Promise<T> {
    const opened = this.enter()
    try {
      return await read(opened.connection)
    } finally {
      this.leave(opened)
    }
  }

  /** Called before a commit: until `advance`, every read sees the database as it is now. */
  hold(): void {
    this.enter().touch.get()
  }

  /** Lets reads see the commit, which wrote `tables`. */
  advance(tables: Iterable<string>): void {
    this.leave(this.opened)
    for (const table of tables) this.cache.invalidate(table)
    if (this.opened.snapshots === 0) return
    this.opened = this.open()
    this.connection = { ...this.opened.connection, cache: this.cache }
  }

  close(): void {
    this.opened.client.close()
  }

  private enter(): Opened {
    const { opened } = this
    if (opened.snapshots++ === 0) opened.begin.run()
    return opened
  }

  private leave(opened: Opened): void {
    if (--opened.snapshots > 0) return
    if (opened !== this.opened) opened.client.close()
    else if (opened.client.inTransaction) opened.end.run()
  }

  private open(): Opened {
    const client = new Sqlite(this.file, { readonly: true })
    // A transaction takes its snapshot at its first read, which `touch` is.
    const [begin, touch, end] = [
      client.prepare('BEGIN'),
      client.prepare('select 1 from sqlite_master limit 1'),
      client.prepare('COMMIT'),
    ]
    return { client, begin, touch, end, connection: connect(client), snapshots: 0 }
  }
}
