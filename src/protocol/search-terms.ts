/** What it means for a text to hold a search term. The server matches by it, and clients highlight by it. */

/** One space-separated part of a query. */
export interface Term {
  /** Folded. */
  text: string
  /** Whether its last word also matches the start of a longer one. */
  prefix: boolean
}

/** `text.slice(start, end)` is a term as it stands in the text. */
export interface Hit {
  start: number
  end: number
}

const unspacedScripts = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Bopomofo', 'Thai', 'Lao', 'Khmer', 'Myanmar']

/** The pattern of a character of a script whose words have no spaces between them, or have endings joined on. */
export const unspacedCharacter = `[${unspacedScripts.map((script) => `\\p{sc=${script}}`).join('')}ー〆]`
/** The pattern of a character of a word in any other script. */
export const wordCharacter = `(?:(?!${unspacedCharacter})[\\p{L}\\p{N}\\p{M}])`

const insideWord = new RegExp(`(?<=${wordCharacter})${wordCharacter}`, 'uy')
const longLastWord = new RegExp(`(?:(?=\\p{L})${wordCharacter}){4}$`, 'u')
const beyondAscii = /[^\0-\x7f]/
/** Accents, Hebrew and Arabic vowel points, skin tones and invisible characters. Kana keep their voicing marks. */
const ignored = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\p{Emoji_Modifier}|\p{Default_Ignorable_Code_Point}/gu
/** Letters and marks that Unicode does not take apart. */
const plainForms: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ħ: 'h',
  ı: 'i',
  ς: 'σ',
  '‘': "'",
  '’': "'",
  '“': '"',
  '”': '"',
  '‐': '-',
}
const hasPlainForm = new RegExp(`[${Object.keys(plainForms).join('')}]`, 'g')
/** A character with whatever folding may join to it. */
const cluster = /[\s\S](?:[\p{M}\p{Grapheme_Extend}]|[\u1160-\u11ff])*/gu

export function isAscii(text: string): boolean {
  return !beyondAscii.test(text)
}

/** `text` without case, accents or full-width forms. */
export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase()
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(ignored, '')
    .replace(hasPlainForm, (character) => plainForms[character] as string)
    .normalize('NFC')
}

/** The distinct terms of a query. */
export function searchTerms(query: string): Term[] {
  const texts = new Set(fold(query).split(/\s+/).filter(Boolean))
  return Array.from(texts, (text) => ({ text, prefix: longLastWord.test(text) }))
}

/** Where `term` next stands in a folded text, or -1. */
export function indexOfTerm(folded: string, { text, prefix }: Term, from = 0): number {
  for (let at = folded.indexOf(text, from); at >= 0; at = folded.indexOf(text, at + 1)) {
    if (!splitsWord(folded, at) && (prefix || !splitsWord(folded, at + text.length))) return at
  }
  return -1
}

function splitsWord(folded: string, at: number): boolean {
  insideWord.lastIndex = at
  return insideWord.test(folded)
}

/** The parts of `text` to highlight for `query`, in order and apart from one another. */
export function findHits(text: string, query: string): Hit[] {
  let folded = ''
  const sources: Hit[] = []
  for (const { 0: character, index } of text.matchAll(cluster)) {
    folded += fold(character)
    while (sources.length < folded.length) sources.push({ start: index, end: index + character.length })
  }
  const hits: Hit[] = []
  for (const term of searchTerms(query)) {
    for (let at = indexOfTerm(folded, term); at >= 0; at = indexOfTerm(folded, term, at + term.text.length)) {
      hits.push({ start: (sources[at] as Hit).start, end: (sources[at + term.text.length - 1] as Hit).end })
    }
  }
  const merged: Hit[] = []
  for (const hit of hits.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1)
    if (last && hit.start <= last.end) last.end = Math.max(last.end, hit.end)
    else merged.push(hit)
  }
  return merged
}
