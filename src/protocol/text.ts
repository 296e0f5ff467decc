import { limits } from './limits.js'

/** At most `length` UTF-16 units from the start of `text`, never half a character. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff
  return text.slice(0, splitsPair ? length - 1 : length)
}

/** What stands for a message's text in a quote or in the room list. */
export function excerpt(text: string): string {
  return cut(text, limits.excerptLength)
}
