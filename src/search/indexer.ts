import { asc, eq, gt, sql } from 'drizzle-orm'
import { type EventLog, roomAdvanced } from '../events/index.js'
import { events } from '../events/tables.js'
import { param, query, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import type { Platform } from '../platform/index.js'
import { rooms } from '../rooms/tables.js'
import { indexLock } from './engines/engine.js'
import { messageCost, type Positions } from './slice.js'
import { searchCursors } from './tables.js'

const checkMs = 100
/** A search indexes what it needs first, so a small backlog can wait to become a full slice, which costs far less. */
const restMs = 2_000
const recheckMs = 30_000
const roomsPerSlice = 100
/** In characters: a few milliseconds of work. */
const sliceBudget = 100_000
const maxSliceBudget = 4 * sliceBudget

const positionsAfter = query((orm) =>
  orm
    .select({
      roomId: rooms.id,
      cursor: searchCursors.seq,
      head: sql<number | null>`(select max(${events.seq}) from ${events} where ${events.roomId} = ${rooms.id})`,
    })
    .from(rooms)
    .leftJoin(searchCursors, eq(searchCursors.roomId, rooms.id))
    .where(gt(rooms.id, param('after')))
    .orderBy(asc(rooms.id))
    .limit(500),
)

type IndexSlice = (tx: Transaction, targets: Positions, budget: number) => Promise<Positions>

/** Keeps the index close behind the rooms' logs, one slice to a commit. */
export class Indexer {
  /** The newest seq of each room that has something left to index, the longest waiting first. */
  private readonly behind: Positions = new Map()
  private slice: Promise<Positions> | undefined
  /** The work that this server's commits have added since the last slice began. */
  private arrived = 0

  constructor(
    private readonly platform: Platform,
    log: EventLog,
    private readonly indexSlice: IndexSlice,
  ) {
    const { bus, lifecycle } = platform
    bus.on(roomAdvanced, ({ roomId, seq }) => this.note(roomId, seq))
    log.onCommit((_roomId, committed) => {
      for (const event of committed) if ('message' in event) this.arrived += messageCost + event.message.text.length
    })
    lifecycle.onStart(() => this.findBehind())
    let lastRun = Number.NEGATIVE_INFINITY
    lifecycle.every(checkMs, 'indexing', async () => {
      if (this.arrived < sliceBudget && performance.now() - lastRun < restMs) return
      lastRun = performance.now()
      await this.catchUp(this.behind.keys()).catch((error: unknown) => {
        // The writer logs an outage once. Saying so again and again would only fill the disk further.
        if (!(error instanceof AppError && error.code === 'unavailable')) throw error
      })
    })
    // A server can die before it has indexed its messages or told the others of them.
    if (bus.shared) lifecycle.every(recheckMs, 'finding rooms to index', () => this.findBehind())
  }

  get roomsBehind(): number {
    return this.behind.size
  }

  /** Resolves once what is now in these rooms is indexed, or at `deadline`. */
  async catchUp(roomIds: Iterable<string>, deadline = Number.POSITIVE_INFINITY): Promise<void> {
    const targets: Positions = new Map()
    for (const roomId of roomIds) {
      const seq = this.behind.get(roomId)
      if (seq !== undefined) targets.set(roomId, seq)
    }
    if (!this.slice) this.arrived = 0
    while (targets.size > 0 && performance.now() < deadline && !this.platform.lifecycle.stopping.aborted) {
      this.slice ??= this.runSlice().finally(() => {
        this.slice = undefined
      })
      for (const [roomId, seq] of await this.slice) if (seq >= (targets.get(roomId) ?? 0)) targets.delete(roomId)
    }
  }

  private note(roomId: string, seq: number): void {
    this.behind.set(roomId, Math.max(seq, this.behind.get(roomId) ?? 0))
  }

  private async runSlice(): Promise<Positions> {
    const targets: Positions = new Map()
    for (const [roomId, seq] of this.behind) if (targets.set(roomId, seq).size === roomsPerSlice) break
    // Slices take turns with commits of sends, so under load a slice must do more than such a commit adds.
    const budget = Math.min(sliceBudget + 2 * this.arrived, maxSliceBudget)
    this.arrived = 0
    const reached = await this.platform.db.writeAside((tx) => this.indexSlice(tx, targets, budget), indexLock)
    for (const [roomId, seq] of reached) {
      const newest = this.behind.get(roomId) ?? 0
      this.behind.delete(roomId)
      if (seq < newest) this.behind.set(roomId, newest)
    }
    return reached
  }

  private async findBehind(): Promise<void> {
    const { db } = this.platform
    let page = await positionsAfter(db, { after: '' })
    for (let last = page.at(-1); last; last = page.at(-1)) {
      for (const { roomId, cursor, head } of page) if (head !== null && head > (cursor ?? 0)) this.note(roomId, head)
      await new Promise(setImmediate)
      page = await positionsAfter(db, { after: last.roomId })
    }
  }
}
