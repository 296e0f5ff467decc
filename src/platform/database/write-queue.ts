/** What the queue needs to know of a write. */
export interface Queued {
  /** Writes with one owner keep their order. Under a backlog, owners take turns. */
  owner: string
  /** Roughly how much it stores. */
  bytes: number
}

const maxGroupBytes = 2 * 1024 * 1024

/** The writes that wait for a commit. */
export class WriteQueue<T extends Queued> {
  private writes: T[] = []
  private backlogged = false

  get size(): number {
    return this.writes.length
  }

  push(write: T): void {
    this.writes.push(write)
  }

  /** Returns writes that were taken and not committed. */
  putBack(writes: T[]): void {
    if (writes.length === 0) return
    this.writes = writes.concat(this.writes)
    this.backlogged = true
  }

  take(maxCount: number): T[] {
    if (this.backlogged) this.writes = inTurns(this.writes)
    const group = this.writes.splice(0, fitting(this.writes, 0, maxCount, maxGroupBytes))
    this.backlogged = this.writes.length > 0
    return group
  }

  clear(): T[] {
    return this.writes.splice(0)
  }
}

/** How many writes from `start` on fit both bounds, and pass `joins`. The first always does. */
export function fitting<T extends Queued>(
  writes: T[],
  start: number,
  maxCount: number,
  maxBytes: number,
  joins: (write: T) => boolean = () => true,
): number {
  let count = 0
  for (let bytes = 0; count < maxCount; count++) {
    const write = writes[start + count]
    if (!write || !joins(write)) break
    bytes += write.bytes
    if (count > 0 && bytes > maxBytes) break
  }
  return count
}

/** Each owner's first write, then each one's second, and so on. */
function inTurns<T extends Queued>(writes: T[]): T[] {
  const turns: T[][] = []
  const taken = new Map<string, number>()
  for (const write of writes) {
    const turn = taken.get(write.owner) ?? 0
    taken.set(write.owner, turn + 1)
    if (turn === turns.length) turns.push([])
    turns[turn]?.push(write)
  }
  return turns.flat()
}
