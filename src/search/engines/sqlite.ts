import { sql } from 'drizzle-orm'
import type { Reader, Transaction } from '../../platform/database/index.js'
import type { Platform } from '../../platform/index.js'
import { splitTokens, standsAlone } from '../tokens.js'
import type { Engine, Phrase } from './engine.js'

const mergeCheckMs = 250
/** Merging gets this long in each commit. A page costs ten times as much among removed entries, so time is the measure. */
const mergeMs = 6
const pagesPerMerge = 16
const maxCompletions = 48
const maxPrefixUses = 20_000
/** In a longer entry, each token is stored once, with a tag to say that their order is lost. */
const shortEntry = 1_000
const unorderedTag = '0long'
const maxPairs = 3

/** Merges about this many pages; a negative number starts on merging everything. False if there was nothing to do. */
async function merge(tx: Transaction, pages: number): Promise<boolean> {
  const changes = async (): Promise<number> =>
    ((await tx.execute(sql`select total_changes() as n`)) as [{ n: number }])[0].n
  const before = await changes()
  await tx.execute(sql`insert into search_index (search_index, rank) values ('merge', cast(${pages} as integer))`)
  return (await changes()) - before > 1
}

async function mergeSome(tx: Transaction): Promise<boolean> {
  const end = performance.now() + mergeMs
  while (await merge(tx, pagesPerMerge)) if (performance.now() > end) return true
  return false
}

/** By one seek each: `distinct` would read a row for every page. */
async function segmentIds(from: Reader): Promise<number[]> {
  const rows = (await from.execute(sql`
    with recursive ids(id) as (
      select 0 union all
      select (select min(segid) from search_index_idx where segid > id) from ids where id is not null)
    select id from ids where id > 0`)) as { id: number }[]
  return rows.map(({ id }) => id)
}

/** The indexed words that begin with `start`, by one seek each, or undefined where there are too many. */
async function completions(from: Reader, start: string): Promise<string[] | undefined> {
  const end = `${start}\u{10ffff}`
  const rows = (await from.execute(sql`
    with recursive found(word) as (
      select (select term from search_words where term >= ${start} and term <= ${end} limit 1)
      union all
      select (select term from search_words where term >= word || char(1) and term <= ${end} limit 1)
      from found where word is not null
    )
    select word from found where word is not null limit ${maxCompletions + 1}`)) as { word: string }[]
  return rows.length > maxCompletions ? undefined : rows.map(({ word }) => word)
}

/** Whether the words that begin with `start` are used so often that reading all of their entries would take long. */
async function isCommon(from: Reader, start: string): Promise<boolean> {
  const range = sql`term >= ${start} and term <= ${`${start}\u{10ffff}`}`
  return (await from.execute(sql`select 1 from search_words where ${range} limit 1 offset ${maxPrefixUses}`)).length > 0
}

/** FTS5 reads every entry under a prefix before it gives the first, so a prefix is expanded to its words, or left out. */
async function prefixQuery(from: Reader, start: string): Promise<string[]> {
  const words = await completions(from, start)
  if (words) return [`("${[...new Set([start, ...words])].join('" OR "')}")`]
  return (await isCommon(from, start)) ? [] : [`"${start}" *`]
}

/** Two different Chinese characters that stand side by side in the phrase, if there are any. */
function lastPair({ tokens }: Phrase): string[] | undefined {
  const at = tokens.findLastIndex((token, at) => {
    const before = tokens[at - 1]
    return before && before !== token && standsAlone(before) && standsAlone(token)
  })
  return at < 0 ? undefined : tokens.slice(at - 1, at + 1)
}

/**
 * An FTS5 phrase costs every position of each of its tokens, in every entry that has them all. So the tokens may come
 * in any order, but for one pair of characters where `paired` is set.
 */
async function phraseQuery(from: Reader, phrase: Phrase, paired: boolean): Promise<string> {
  const { tokens, prefix } = phrase
  const pair = (paired && lastPair(phrase)) || []
  const others = new Set((prefix ? tokens.slice(0, -1) : tokens).filter((token) => !pair.includes(token)))
  const parts = [...others].map((token) => `"${token}"`)
  if (paired) parts.push(`("${pair.join(' ')}" OR ("${[unorderedTag, ...pair].join('" AND "')}"))`)
  if (prefix) parts.push(...(await prefixQuery(from, tokens.at(-1) as string)))
  return parts.join(' AND ')
}

export function sqliteEngine({ db, lifecycle }: Platform): Engine {
  let changed = false
  /** The segments that an unfinished purge is rewriting. They all go when it ends. */
  let purging: number[] = []
  // A step skips removed entries without counting them, so merging must also keep up with removals.
  lifecycle.every(mergeCheckMs, 'merging the search index', async () => {
    let more = changed
    changed = false
    while (more && !lifecycle.stopping.aborted) more = await db.write(step)
  })
  const mergeLater = (tx: Transaction): void => tx.afterCommit(() => (changed = true))

  /** Whether the purge of `segments` is unfinished. */
  async function trackPurge(tx: Transaction, segments: number[]): Promise<boolean> {
    const present = await segmentIds(tx)
    const unfinished = segments.length > 0 && segments.every((id) => present.includes(id))
    tx.afterCommit(() => (purging = unfinished ? segments : []))
    return unfinished
  }

  async function purge(tx: Transaction): Promise<void> {
    const segments = await segmentIds(tx)
    await trackPurge(tx, (await merge(tx, -pagesPerMerge)) ? segments : [])
    mergeLater(tx)
  }

  async function step(tx: Transaction): Promise<boolean> {
    const more = await mergeSome(tx)
    // FTS5 sets a merge aside once there are as many new segments as it has inputs. A new purge takes them all in.
    if (purging.length > 0 && (await trackPurge(tx, purging)) && !more) await purge(tx)
    return more
  }

  return {
    async put(tx, entries) {
      // FTS5 writes a new segment whenever a key is lower than the one before.
      entries.sort((a, b) => a[0] - b[0])
      tx.effects++
      const insert = tx.connection.prepareWrite(
        'insert or replace into search_index (rowid, words) values (?, ?)',
        'put',
      )
      for (const [key, words] of entries) {
        const stored = words.length > shortEntry ? [...new Set(splitTokens(words)), unorderedTag].join(' ') : words
        insert([key, stored])
      }
      mergeLater(tx)
    },
    async remove(tx, keys) {
      await tx.execute(
        sql`delete from search_index where rowid in (select value from json_each(${JSON.stringify(keys)}))`,
      )
      mergeLater(tx)
    },
    async buildQuery(from, groups) {
      const paired = groups.flat().filter(lastPair).slice(0, maxPairs)
      const parts = await Promise.all(
        groups.map((group) => Promise.all(group.map((phrase) => phraseQuery(from, phrase, paired.includes(phrase))))),
      )
      return parts
        .filter((group) => !group.includes(''))
        .map((group) => `((${group.join(') OR (')}))`)
        .join(' AND ')
    },
    // FTS5 reads on until an entry matches, whatever the range of keys, so no query can be kept short.
    async find(db, expression, range, limit) {
      // Numbers are bound as reals, and FTS5 seeks only by integers.
      const rows = (await db.readOnThread(
        `select rowid from search_index
      where search_index match ? and rowid >= cast(? as integer) and rowid < cast(? as integer)
      order by rowid desc limit ?`,
        [expression, range.from, range.before, limit],
      )) as { rowid: number }[]
      return rows.map(({ rowid }) => rowid)
    },
    purge,
  }
}
