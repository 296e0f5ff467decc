import { sql } from 'drizzle-orm'
import { cut } from '../../protocol/text.js'
import { splitTokens, standsAlone } from '../tokens.js'
import type { Engine, Phrase } from './engine.js'

/** PostgreSQL refuses a lexeme of 2 KB. */
const lexemeLength = 200

/**
 * A tsvector keeps too few positions for a long message, so neighbouring Chinese characters are also entered as pairs.
 * The last lexeme is the last token's.
 */
function lexemes(tokens: string[]): string[] {
  return tokens.flatMap((token, at) => {
    const before = tokens[at - 1]
    return before && standsAlone(before) && standsAlone(token) ? [before + token, token] : cut(token, lexemeLength)
  })
}

function spell({ tokens, prefix }: Phrase): string {
  const quoted = lexemes(tokens).map((lexeme) => `'${lexeme}'`)
  return `(${quoted.join(' & ')}${prefix ? ':*' : ''})`
}

export const postgresEngine: Engine = {
  async put(tx, entries) {
    const rows = entries.map(([key, words]) => ({ key, words: [...new Set(lexemes(splitTokens(words)))] }))
    await tx.execute(sql`
      insert into search_index
      select key, array_to_tsvector(words) from json_to_recordset(${JSON.stringify(rows)}) as entry(key bigint, words text[])
      on conflict (key) do update set words = excluded.words`)
  },
  async remove(tx, keys) {
    await tx.execute(sql`delete from search_index where key = any(${`{${keys}}`}::bigint[])`)
  },
  express: async (_from, groups) => groups.map((group) => `(${group.map(spell).join(' | ')})`).join(' & '),
  // Planned at each call: a common word is found sooner by walking the keys, and a rare one through the GIN index.
  async find(from, expression, range, limit) {
    const rows = (await from.execute(sql`
      select key from search_index
      where words @@ ${expression}::tsquery and key >= ${range.from} and key < ${range.before}
      order by key desc limit ${limit}`)) as { key: number }[]
    return rows.map(({ key }) => key)
  },
}
