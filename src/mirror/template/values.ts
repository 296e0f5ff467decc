import type { Language } from '../../protocol/mirror.js'
import { cut } from '../../protocol/text.js'

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json }

/** Text with the places of its links, which stay links where the template allows markup. */
export interface Prose {
  text: string
  links: readonly { url: string; start: number; end: number }[]
}

interface ValueOfKind {
  /** Keeps its line breaks. Shortened when the card is too long. */
  text: string | Prose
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

/** The terms of one rendering, and whether they cost the card anything. */
export interface Rendering {
  language: Language
  /** The most UTF-16 units of each `text` or `line`. */
  maxLength: number
  /** The most items of each list. */
  maxItems: number
  shortened: boolean
}

/** At most `length` UTF-16 units of `text`, and an ellipsis if any were left out. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${cut(text, length)}…` : text
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, ' ').trim()
}

const maxUrlLength = 4_000

/** A URL that is safe as a link's target, in markdown too. Undefined for another scheme, or one too long for a card. */
export function linkTarget(value: string): string | undefined {
  const url = URL.parse(value)
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined
  const target = percentEncode(url.href, /[()<>\\`"\s]/g)
  return target.length <= maxUrlLength ? target : undefined
}

export function percentEncode(text: string, marks: RegExp): string {
  return text.replace(marks, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`)
}
