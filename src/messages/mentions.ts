import { and, eq } from 'drizzle-orm'
import { foldName } from '../accounts/index.js'
import { users } from '../accounts/tables.js'
import { bulkInserter, param, query, type Reader, statement, type Transaction } from '../platform/database/index.js'
import type { Link } from '../protocol/links.js'
import type { Mention } from '../protocol/messages.js'
import { members } from '../rooms/tables.js'
import { detailsOf, type MessageRow } from './load.js'
import { mentions } from './tables.js'

const maxMentions = 50

// An @ that does not continue an e-mail address, and as much of its line as a name can fill.
const sign = /(?<![\w.+-])[@＠](?=(\S[^\r\n]{0,99}))/gu
// Latin, Greek and Cyrillic names end at the end of a word. Chinese and Japanese ones run straight on into the text.
const wordCharacter = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}\p{M}_]/u

const membersNamed = query((orm, dialect) =>
  orm
    .select({ userId: users.id, nameKey: users.nameKey })
    .from(users)
    .innerJoin(members, and(eq(members.roomId, param('roomId')), eq(members.userId, users.id)))
    .where(dialect.among(users.nameKey, 'nameKeys')),
)
const insertMentions = bulkInserter(mentions)
const deleteMentions = statement((orm, dialect) =>
  orm
    .delete(mentions)
    .where(
      and(
        eq(mentions.roomId, param('roomId')),
        dialect.among(mentions.userId, 'userIds'),
        eq(mentions.seq, param('seq')),
      ),
    ),
)

export function mayMention(text: string): boolean {
  return text.includes('@') || text.includes('＠')
}

/** Each `@` that the name of a member follows. The longest name wins, and namesakes are all mentioned. */
export async function findMentions(
  from: Reader,
  roomId: string,
  text: string,
  links: Link[],
): Promise<Mention[] | undefined> {
  const candidates: { start: number; names: string[] }[] = []
  for (const { index: start, 1: rest = '' } of text.matchAll(sign)) {
    if (links.some((link) => link.start <= start && start < link.end)) continue
    if (candidates.push({ start, names: possibleNames(rest) }) === maxMentions) break
  }
  if (candidates.length === 0) return undefined
  const nameKeys = JSON.stringify([...new Set(candidates.flatMap(({ names }) => names.map(foldName)))])
  const named = await membersNamed(from, { roomId, nameKeys })
  const known = new Set(named.map(({ nameKey }) => nameKey))
  const found = candidates.flatMap(({ start, names }) => {
    const name = names.findLast((each) => known.has(foldName(each)))
    if (name === undefined) return []
    return named
      .filter(({ nameKey }) => nameKey === foldName(name))
      .map(({ userId }) => ({ userId, start, end: start + 1 + name.length }))
  })
  return found.length > 0 ? found : undefined
}

function possibleNames(rest: string): string[] {
  const names: string[] = []
  let name = ''
  let inWord = false
  for (const character of rest) {
    const isWord = wordCharacter.test(character)
    if (name && !(inWord && isWord) && !name.endsWith(' ')) names.push(name)
    name += character
    inWord = isWord
  }
  return [...names, name]
}

type Mentioning = Pick<MessageRow, 'roomId' | 'seq' | 'senderId' | 'details'>

function mentionedIn(row: Mentioning): string[] {
  return [...new Set(detailsOf(row).mentions?.map(({ userId }) => userId))].filter((id) => id !== row.senderId)
}

/** Adds a message to the mention counts of those that it mentions. */
export async function countMentions(tx: Transaction, row: Mentioning): Promise<void> {
  await insertMentions(
    tx,
    mentionedIn(row).map((userId) => ({ roomId: row.roomId, userId, seq: row.seq })),
  )
}

export async function uncountMentions(tx: Transaction, row: Mentioning): Promise<void> {
  const userIds = mentionedIn(row)
  if (userIds.length > 0)
    await deleteMentions(tx, { roomId: row.roomId, userIds: JSON.stringify(userIds), seq: row.seq })
}
