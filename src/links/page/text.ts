import { DomUtils, parseDocument } from 'htmlparser2'

// Undecodable bytes, and the look of UTF-8, GBK or ISO-2022-JP read as Latin-1, or of GBK that was once read as UTF-8.
// biome-ignore lint/suspicious/noControlCharactersInRegex: ISO-2022-JP shifts with ESC
const garbling = /\ufffd|\x1b[$(]|[ÃÂ][\x80-\xbf]|â€|[à-ï][\x80-\xbf]{2}.?[à-ï][\x80-\xbf]|[\xa1-\xff]{6}|锟斤拷/g
// Controls, and the marks that could make text read in another order than it is stored in.
const invisible = /[\p{Cc}\u200b\u202a-\u202e\u2066-\u2069\ufeff]/gu
const entity = /&(?:#\d+|#x[\da-f]+|[a-z]{2,8});/i
const maxInput = 2048

/** One line of plain text. Many sites escape their text twice, so entities that remain are decoded. */
export function cleanText(raw: string): string {
  let text = raw.trimStart().slice(0, maxInput)
  if (entity.test(text)) text = decodeEntities(text)
  return text.replace(/\s+/g, ' ').replace(invisible, '').trim().toWellFormed()
}

export function decodeEntities(text: string): string {
  return DomUtils.textContent(parseDocument(text.replaceAll('<', '&lt;')))
}

export function garbledPlaces(text: string): number {
  return text.match(garbling)?.length ?? 0
}

export function truncate(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$| $/, '')}…`
}

/** Text less its case, spaces and punctuation, for telling whether two names are the same. */
export function fold(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')
}
