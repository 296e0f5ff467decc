import { and, eq, lt, type SQL, sql } from 'drizzle-orm'
import type { Dialect, Orm, Params, Preparable } from '../platform/database/driver.js'
import { param, type Query, query, type Reader } from '../platform/database/index.js'
import { tasks } from './tables.js'

export interface Filter {
  roomIds: string[]
  numbers?: string[]
  type?: string
  status?: string
  senderId?: string
  /** A task's id. */
  before?: string
  limit: number
}

function condition(dialect: Dialect, given: Set<string>): SQL | undefined {
  // Numbers are nearly unique, yet SQLite would rather walk a room's index. An expression keeps it off those.
  const room = given.has('numbers') ? sql`(${tasks.roomId} || '')` : sql`${tasks.roomId}`
  const conditions = {
    roomId: eq(room, param('roomId')),
    roomIds: dialect.among(room, 'roomIds'),
    numbers: dialect.among(tasks.number, 'numbers'),
    type: eq(tasks.type, param('type')),
    status: eq(tasks.status, param('status')),
    senderId: eq(tasks.senderId, param('senderId')),
    before: lt(tasks.id, param('before')),
  }
  return and(...Object.entries(conditions).flatMap(([name, each]) => (given.has(name) ? each : [])))
}

/** A query over the tasks that pass a filter. Each mix of conditions is prepared apart, to get its own best index. */
export function filteredQuery<Row>(
  build: (orm: Orm, where: SQL | undefined) => Preparable & PromiseLike<Row[]>,
): (from: Reader, filter: Filter) => Promise<Row[]> {
  const queries = new Map<string, Query<Row>>()
  return (from, { roomIds, numbers, ...rest }) => {
    const rooms = roomIds.length === 1 ? { roomId: roomIds[0] } : { roomIds: JSON.stringify(roomIds) }
    const given = Object.entries({ ...rest, ...rooms, numbers: numbers && JSON.stringify(numbers) }).filter(
      ([, value]) => value !== undefined,
    )
    const names = given.map(([name]) => name).sort()
    let run = queries.get(names.join())
    if (!run) {
      run = query((orm, dialect) => build(orm, condition(dialect, new Set(names))))
      queries.set(names.join(), run)
    }
    return run(from, Object.fromEntries(given) as Params)
  }
}
