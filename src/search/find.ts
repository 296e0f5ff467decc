import { and, desc, gte, isNull, lt, sql } from 'drizzle-orm'
import { messages } from '../messages/tables.js'
import { splitBySize } from '../platform/batches.js'
import { type Database, param, query } from '../platform/database/index.js'
import { KeyedLimit } from '../platform/keyed-limit.js'
import { nextTurn } from '../platform/turns.js'
import { fold, holdsTerm } from '../protocol/search-terms.js'
import { type Criteria, passesFilters, phraseGroups, tagPhrase } from './criteria.js'
import { type Document, documentBytes, type Row, readDocuments, rowsByKeys, tags } from './documents.js'
import type { KeyRange } from './engines/engine.js'
import { keysBetween } from './keys.js'
import type { IndexParts } from './slice.js'

/** A search that has read for this long answers with what it has, and a cursor. */
const searchMs = 2_000
const stepMs = 3
const maxCandidates = 2_000
const bytesAtOnce = 64 * 1024
/** Naming rooms to the index costs a seek for each. A few are named at once, and more only when they prove needed. */
const fewRooms = 16
const maxNamedRooms = 500
/** Queries of the index share a thread or a pool, so a user with many slow ones has one there at a time. */
const indexQueries = new KeyedLimit(1)

const sizesByKeys = query((orm, dialect) =>
  orm
    .select({ key: messages.key, roomId: messages.roomId, size: documentBytes })
    .from(messages)
    .where(and(dialect.among(messages.key, 'keys', 'bigint'), isNull(messages.deletedAt)))
    .orderBy(desc(messages.key)),
)
const everyKey = query((orm) =>
  orm
    .select({ key: messages.key })
    .from(messages)
    .where(and(gte(messages.key, param('from')), lt(messages.key, param('before'))))
    .orderBy(desc(messages.key))
    .limit(sql.placeholder('limit')),
)

export interface Search {
  userId: string
  criteria: Criteria
  roomIds: Set<string>
  limit: number
  /** Only keys below this. */
  cursor?: number
}

type Parts = IndexParts & { db: Database }
type Hit = Pick<Row, 'key' | 'id'>

/** The newest messages that meet a search's criteria. The index gives candidates, and each is checked as it is now. */
export async function findMessages(parts: Parts, search: Search): Promise<{ ids: string[]; next: string | null }> {
  const { db, service } = parts
  const { userId, criteria, roomIds, limit } = search
  const hits: Hit[] = []
  const page = (next?: number) => ({ ids: hits.slice(0, limit).map(({ id }) => id), next: next?.toString() ?? null })

  const deadline = performance.now() + searchMs
  let stepEnd = 0
  async function pace(): Promise<void> {
    if (performance.now() < stepEnd) return
    await nextTurn(userId)
    stepEnd = performance.now() + stepMs
  }

  async function matches(document: Document): Promise<boolean> {
    if (!passesFilters(document, criteria)) return false
    let folded: string | undefined
    for (const term of criteria.terms) {
      await pace()
      folded ??= fold(document.text)
      if (!holdsTerm(folded, term)) return false
    }
    return true
  }

  await pace()
  const range = await keysBetween(db, criteria.since, criteria.until)
  range.before = Math.min(range.before, search.cursor ?? range.before)
  let roomsNamed = roomIds.size <= fewRooms
  let candidates = await candidatesFor(parts, search, roomsNamed)
  for (let wanted = 2 * limit + 2; range.before > range.from; wanted = Math.min(2 * wanted, maxCandidates)) {
    await pace()
    const keys = await candidates(range, wanted)
    const sized = keys.length > 0 ? await sizesByKeys(db, { keys: JSON.stringify(keys) }) : []
    const own = sized.filter(({ roomId }) => roomIds.has(roomId))
    for (const batch of splitBySize(own, bytesAtOnce)) {
      await pace()
      const some = { keys: JSON.stringify(batch.map(({ key }) => key)) }
      for (const document of await db.snapshot(async (now) =>
        readDocuments(service, now, await rowsByKeys(now, some)),
      )) {
        const { key, id } = document.row
        if ((await matches(document)) && hits.push({ key, id }) > limit) return page(hits[limit - 1]?.key)
        if (performance.now() > deadline) return page(key)
      }
    }
    range.before = keys.length < wanted ? range.from : (keys.at(-1) as number)
    if (range.before > range.from && performance.now() > deadline) return page(range.before)
    if (!roomsNamed && roomIds.size <= maxNamedRooms && own.length < 0.05 * sized.length) {
      roomsNamed = true
      candidates = await candidatesFor(parts, search, true)
    }
  }
  return page()
}

/** Gives the highest keys of messages that may be hits. */
type Candidates = (range: KeyRange, limit: number) => Promise<number[]>

async function candidatesFor({ db, engine }: Parts, search: Search, nameRooms: boolean): Promise<Candidates> {
  const groups = phraseGroups(search.criteria)
  if (nameRooms) groups.push(Array.from(search.roomIds, (id) => tagPhrase(tags.room(id))))
  const expression = await engine.buildQuery(db, groups)
  if (!expression) return async (range, limit) => (await everyKey(db, { ...range, limit })).map(({ key }) => key)
  return (range, limit) => indexQueries.run(search.userId, () => engine.find(db, expression, range, limit))
}
