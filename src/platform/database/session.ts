import type { SQL } from 'drizzle-orm'
import type { Connection, Dialect, Driver, Orm } from './driver.js'

/** Anything that queries can run on: the database, a snapshot of it, or a transaction. */
export interface Reader {
  readonly dialect: Dialect
  /** Where `query` and `statement` prepare themselves. */
  readonly connection: Connection
  /** A quicker place for a select that runs at once. */
  readonly warm?: Reader
  /** For a query whose shape depends on its input. Others are declared once, with `query`. */
  readonly orm: Orm
  execute(statement: SQL): Promise<unknown[]>
}

/** Queries on one connection. */
export class Session implements Reader {
  readonly dialect: Dialect
  private ended = false

  constructor(
    protected readonly driver: Driver,
    private readonly current: () => Connection,
  ) {
    this.dialect = driver.dialect
  }

  get connection(): Connection {
    if (this.ended) throw new Error('A transaction or snapshot was used after it had ended')
    return this.current()
  }

  end(): void {
    this.ended = true
  }

  get orm(): Orm {
    return this.connection.orm
  }

  execute(statement: SQL): Promise<unknown[]> {
    return this.connection.execute(statement)
  }
}
