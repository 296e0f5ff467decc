import type { SQL } from 'drizzle-orm'
import type { Driver, Orm } from './driver.js'
import { Session } from './session.js'

/** State that lasts for one transaction. Every write of the group shares it. */
export type TransactionLocal<T> = (tx: Transaction) => T

/** One transaction, shared by the writes of a group commit. */
export class Transaction extends Session {
  /** Grows with anything that may have changed data, so that the writer can tell a clean refusal from a half-made write. */
  effects = 0
  /** The time of everything in this transaction, in milliseconds. */
  readonly now = Date.now()
  readonly finishers: (() => Promise<unknown>)[] = []
  readonly announcements: (() => void)[] = []
  private readonly locals = new Map<TransactionLocal<unknown>, unknown>()
  private readonly locked = new Set<string>()

  constructor(driver: Driver) {
    super(driver, driver.writer)
  }

  override get orm(): Orm {
    this.effects++
    return super.orm
  }

  override execute(statement: SQL): Promise<unknown[]> {
    this.effects++
    return super.execute(statement)
  }

  /** Keeps other servers' writes under the same names out until the commit. Naming them in `write` avoids deadlocks. */
  async lock(names: Iterable<string>): Promise<void> {
    if (!this.driver.lock) return
    const wanted = [...new Set(names)].filter((name) => !this.locked.has(name))
    if (wanted.length === 0) return
    await this.driver.lock(wanted)
    for (const name of wanted) this.locked.add(name)
  }

  /** The value that `create` gave the first time that it was asked for in this transaction. */
  local<T>(create: TransactionLocal<T>): T {
    let value = this.locals.get(create) as T | undefined
    if (value === undefined) {
      value = create(this)
      this.locals.set(create, value)
    }
    return value
  }

  /** Runs after the last write of the group, inside the transaction. */
  beforeCommit(finish: () => Promise<unknown>): void {
    this.finishers.push(finish)
  }

  /** Runs once the transaction is on disk, and never if it is rolled back. */
  afterCommit(announce: () => void): void {
    this.effects++
    this.announcements.push(announce)
  }
}
