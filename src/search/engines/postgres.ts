import { type SQL, sql } from 'drizzle-orm'
import { cut } from '../../protocol/text.js'
import { splitTokens, standsAlone } from '../tokens.js'
import type { Engine, Phrase } from './engine.js'

/** PostgreSQL refuses a lexeme of 2 KB. */
const lexemeLength = 200
/** A search walks keys only while it is on course to finish within this many steps. */
const maxSteps = 12
const keysPerStep = 2_000

/**
 * A tsvector keeps too few positions for a long message, so neighbouring Chinese characters are also entered as pairs.
 * The last lexeme is the last token's.
 */
function lexemes(tokens: string[]): string[] {
  const found: string[] = []
  let before = ''
  for (const token of tokens) {
    const alone = standsAlone(token)
    if (alone && before) found.push(before + token)
    found.push(token.length > lexemeLength ? cut(token, lexemeLength) : token)
    before = alone ? token : ''
  }
  return found
}

function phraseQuery({ tokens, prefix }: Phrase): string {
  const quoted = lexemes(tokens).map((lexeme) => `'${lexeme}'`)
  return `(${quoted.join(' & ')}${prefix ? ':*' : ''})`
}

export const postgresEngine: Engine = {
  async put(tx, entries) {
    const keys = `{${entries.map(([key]) => key)}}`
    const lines = entries.map(([, words]) => lexemes(splitTokens(words)).join(' ')).join('\n')
    await tx.execute(sql`
      insert into search_index
      select key, array_to_tsvector(string_to_array(line, ' '))
      from unnest(${keys}::bigint[], string_to_array(${lines}, chr(10))) as entry(key, line)
      on conflict (key) do update set words = excluded.words`)
  },
  async remove(tx, keys) {
    await tx.execute(sql`delete from search_index where key = any(${`{${keys}}`}::bigint[])`)
  },
  buildQuery: async (_from, groups) => groups.map((group) => `(${group.map(phraseQuery).join(' | ')})`).join(' & '),
  // A common word is found sooner by walking the newest keys, and a rare one through the GIN index. The planner takes
  // words to be independent and often picks the wrong way, so the newest keys are sampled instead.
  async find(from, expression, range, limit) {
    const matches = sql`words @@ ${expression}::tsquery`
    const keys: number[] = []
    async function take(condition: SQL, order: SQL): Promise<void> {
      const rows = await from.execute(
        sql`select key from search_index where ${condition} order by ${order} desc limit ${limit - keys.length}`,
      )
      for (const { key } of rows as { key: number }[]) keys.push(key)
    }
    for (let before = range.before, steps = 0; before > range.from && keys.length < limit; steps++) {
      // `is true` keeps the planner from the GIN index, and `+ 0` from the primary key.
      if (keys.length < (limit * steps) / maxSteps) {
        await take(sql`${matches} and key + 0 >= ${range.from} and key + 0 < ${before}`, sql`key + 0`)
        break
      }
      const lowest = Math.max(before - keysPerStep, range.from)
      await take(sql`(${matches}) is true and key >= ${lowest} and key < ${before}`, sql`key`)
      before = lowest
    }
    return keys
  },
}
