import type { Json, Written } from '../../chat-platforms/markup.js'
import type { Language } from '../../protocol/destinations.js'
import type { Block } from '../../protocol/rich/tree.js'

interface ValueOfKind {
  /** Plain or rich text, which keeps its line breaks. Shortened when the card is too long. */
  text: string | Block[]
  /** Put on one line. Shortened when the card is too long. */
  line: string
  /** Short by nature, and never shortened. */
  word: string | number
  /** Counts as missing unless it is http or https. */
  url: string
  /** For `$if` only. */
  flag: boolean
  /** Already rendered: a frame's `${body}`. */
  block: Json[]
}
export type Kind = keyof ValueOfKind

/** The names that a template may use, each with its kind. `[shape]` is a list. */
export interface Shape {
  readonly [name: string]: Kind | readonly [Shape]
}

/** Null, undefined, blank text, `false` and an empty list all count as missing. */
export type Values<S extends Shape = Shape> = {
  [Name in keyof S]?: ValueOf<S[Name]> | null
}
type ValueOf<K> = K extends Kind ? ValueOfKind[K] : K extends readonly [infer S extends Shape] ? Values<S>[] : never

/** The limits of one rendering, and what came of it. */
export interface Rendering extends Written {
  language: Language
  /** The most UTF-16 units of each `text` or `line`. */
  maxLength: number
  /** The most items of each list. */
  maxItems: number
  shortened: boolean
}
