import type { Database, Reader, Transaction } from '../../platform/database/index.js'

/** Held to change the index, so that a message cannot be deleted between its being read and being indexed. */
export const indexLock = ['search index']

/** A message's key, and its tokens in the form that `tokenText` gives. */
export type Entry = [key: number, words: string]

/** Tokens that stand in a row in the text. An engine may ignore their order. */
export interface Phrase {
  tokens: string[]
  /** Whether the last may be the start of a longer token. */
  prefix: boolean
}

/** Keys from `from` up to, and not including, `before`. */
export interface KeyRange {
  from: number
  before: number
}

/** The part of search that differs between the databases. */
export interface Engine {
  /** Adds entries, in place of any with the same keys. */
  put(tx: Transaction, entries: Entry[]): Promise<void>
  remove(tx: Transaction, keys: number[]): Promise<void>
  /** The engine's own expression for the entries that hold one phrase from each group. It may match more, or be '' for all. */
  buildQuery(from: Reader, groups: Phrase[][]): Promise<string>
  /** The highest matching keys, highest first. */
  find(db: Database, expression: string, range: KeyRange, limit: number): Promise<number[]>
  /** Starts to rewrite the index without the words of removed entries. Absent where the database sees to that. */
  purge?(tx: Transaction): Promise<void>
}
