import type { SQL } from 'drizzle-orm'
import { AppError } from '../errors.js'
import type { Connection, Dialect, Driver, Orm, Params, Preparable, Prepared } from './driver.js'

/** How to build one prepared query on any connection. */
export interface Recipe {
  index: number
  build(orm: Orm, dialect: Dialect): Preparable
}

/** Anything that queries can run on: the database, a snapshot of it, or a transaction. */
export interface Reader {
  readonly dialect: Dialect
  /** For a query whose shape depends on its input. Others are declared once, with `query`. */
  readonly orm: Orm
  execute(statement: SQL): Promise<unknown[]>
  rows(recipe: Recipe, params: Params): Promise<unknown[]>
}

const preparedOn = new WeakMap<Connection, Prepared[]>()

/** Queries on one connection. */
export class Session implements Reader {
  readonly dialect: Dialect
  private readonly cache: Prepared[]

  constructor(
    protected readonly driver: Driver,
    private readonly connection: Connection,
  ) {
    this.dialect = driver.dialect
    this.cache = preparedOn.get(connection) ?? []
    preparedOn.set(connection, this.cache)
  }

  get orm(): Orm {
    return this.connection.orm
  }

  execute(statement: SQL): Promise<unknown[]> {
    return this.connection.execute(statement)
  }

  async rows(recipe: Recipe, params: Params): Promise<unknown[]> {
    return this.prepared(recipe).rows(params)
  }

  protected prepared({ index, build }: Recipe): Prepared {
    this.cache[index] ??= this.connection.prepare(build(this.connection.orm, this.dialect), `q${index}`)
    return this.cache[index]
  }
}

/** The refusal that clients get while the database cannot serve. */
export function outageError(cause: string): AppError {
  return new AppError('unavailable', `The database is unavailable: ${cause}. Try again shortly.`, 1)
}
