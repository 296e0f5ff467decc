import type { SQL } from 'drizzle-orm'
import type { Connection, Dialect, Driver, Orm } from './driver.js'

/** Anything that queries can run on: the database, a snapshot of it, or a transaction. */
export interface Reader {
  readonly dialect: Dialect
  /** Where `query` and `statement` prepare themselves. */
  readonly connection: Connection
  /** For a query whose shape depends on its input. Others are declared once, with `query`. */
  readonly orm: Orm
  execute(statement: SQL): Promise<unknown[]>
}

/** Queries on one connection. */
export class Session implements Reader {
  readonly dialect: Dialect

  constructor(
    protected readonly driver: Driver,
    readonly connection: Connection,
  ) {
    this.dialect = driver.dialect
  }

  get orm(): Orm {
    return this.connection.orm
  }

  execute(statement: SQL): Promise<unknown[]> {
    return this.connection.execute(statement)
  }
}
