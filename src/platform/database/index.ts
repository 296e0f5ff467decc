import { sql } from 'drizzle-orm'
import type { Logger } from '../log.js'
import type { Settings } from '../settings.js'
import type { Channel, Driver, Value } from './driver.js'
import { type Reader, Session } from './session.js'
import type { SqliteDriver } from './sqlite.js'
import type { Transaction } from './transaction.js'
import type { Queued } from './write-queue.js'
import { type BatchWork, runAlone, Writer } from './writer.js'

export { cached } from './cache.js'
export type { Query } from './query.js'
export { bulkInserter, everyColumn, inserter, param, query, statement } from './query.js'
export { among, deleter, finder, selector, updater, upserter } from './table-queries.js'
export type { Reader, Transaction }

const everything = ['global']

/** Reads see only what is committed. Every change goes through `write`. */
export class Database extends Session {
  private readonly writer: Writer
  private readonly asideWriter: Writer
  private readonly onWriter = new Session(this.driver, () => this.driver.writer)

  constructor(driver: Driver, log: Logger) {
    super(driver, driver.reader)
    this.writer = new Writer(driver, log)
    this.asideWriter = driver.aside ? new Writer(driver.aside, log) : this.writer
  }

  /** Each commit empties the page cache of every SQLite connection but the writer's. */
  get warm(): Reader | undefined {
    return this.driver.writerIdle?.() ? this.onWriter : undefined
  }

  get channel(): Channel | undefined {
    return this.driver.channel
  }

  /**
   * Runs `work` in the next group commit and resolves once that is on disk.
   *
   * `work` may be run more than once, so it changes nothing outside `tx`, and it awaits nothing but queries on `tx`.
   * Among servers, writes that share a name in `locks` run one at a time: give the ids of the rooms that it changes.
   * Writes that give none share one lock.
   */
  write<T>(work: (tx: Transaction) => Promise<T>, locks: readonly string[] = everything): Promise<T> {
    return this.writer.write(runAlone, work, locks) as Promise<T>
  }

  /** Like `write`, for a frequent kind of write: neighbours in a group commit reach `work` as one list. */
  writeBatched<Item, Result>(
    work: BatchWork<Item, Result>,
    item: Item,
    locks: readonly string[],
    share: Queued,
  ): Promise<Result> {
    return this.writer.write(work, item, locks, share)
  }

  /** Like `write`, for a long step of background work. It has a commit to itself, and on PostgreSQL a connection. */
  writeAside<T>(work: (tx: Transaction) => Promise<T>, locks: readonly string[]): Promise<T> {
    const wholeGroup = { owner: 'background', bytes: Number.POSITIVE_INFINITY }
    return this.asideWriter.write(runAlone, work, locks, wholeGroup) as Promise<T>
  }

  /** Runs several reads on one state of the database. */
  snapshot<T>(read: (from: Reader) => Promise<T>): Promise<T> {
    return this.driver.snapshot((connection) => {
      const session = new Session(this.driver, () => connection)
      return read(session).finally(() => session.end())
    })
  }

  /** SQLite only: runs a long read off the event loop. It may see a commit that is not yet on disk, so check its rows. */
  readOnThread(text: string, values: Value[]): Promise<unknown[]> {
    return (this.driver as SqliteDriver).readOnThread(text, values)
  }

  /** Names the cause when `error` means that the database cannot serve for now. */
  outage(error: unknown): string | undefined {
    return this.driver.outage(error)
  }

  /** Grows with each commit that an outage refuses. */
  get failedWrites(): number {
    return this.writer.failures
  }

  /** On SQLite, overwrites the old pages that the WAL holds. False where a reader, such as a backup, was in the way. */
  async emptyLog(): Promise<boolean> {
    return this.driver.emptyLog?.(() => this.write(async () => {})) ?? true
  }

  async ping(): Promise<void> {
    await this.execute(sql`select 1`)
  }

  async close(): Promise<void> {
    await Promise.all([this.writer.idle(), this.asideWriter.idle()])
    await this.driver.close()
  }
}

/** Opens and migrates the database. Only one process at a time opens a SQLite data folder `asServer`. */
export async function openDatabase(
  { dataDir, databaseUrl }: Pick<Settings, 'dataDir' | 'databaseUrl'>,
  log: Logger,
  { asServer }: { asServer: boolean },
): Promise<Database> {
  const driver = databaseUrl
    ? await (await import('./postgres.js')).openPostgres(databaseUrl, log)
    : (await import('./sqlite.js')).openSqlite(dataDir, asServer)
  return new Database(driver, log)
}
