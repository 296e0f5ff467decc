import { linkTarget, type Prose, percentEncode } from './values.js'

/** How a value is written at one kind of place in a card. */
export interface Place {
  /** `midLine` says that something stands before the text on its first line. */
  escape(text: string, midLine: boolean): string
  /** Whether `[label](url)` is a link here. */
  markup: boolean
  /** Whether an object would mean nothing here. */
  stringsOnly?: boolean
  /** Rewrites the template's own string before its placeholders are read. */
  prepare?(source: string): string
}

const lineBreak = /\r\n|[\n\r\u0085\u2028\u2029]/

export const plain: Place = { markup: false, escape: (text) => text }

/** A part of a URL that the template spells out. */
export const urlPart: Place = {
  markup: false,
  escape: (text) => percentEncode(encodeURIComponent(text.toWellFormed()), /[()!*']/g),
}

/** Lark has many live tags, so every ASCII mark becomes an entity. */
export const larkMarkdown: Place = {
  markup: true,
  escape: (text) =>
    text
      .split(lineBreak)
      .map((line, index) => (index > 0 ? line.trimStart() : line))
      .map((line) => line.replace(/[!-/:-@[-`{-~]/g, (mark) => `&#${mark.charCodeAt(0)};`))
      .join('<br>'),
}

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '@': '@\u200b' }

/** Marks that would act as markup where they stand. */
const liveMarks = /[&<>@]|\\(?=[!-/:-@[-`{-~]|$)|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|~(?=~)|(?<=~)~/gu
const liveStart = /^(?:#|`(?=``)|[-+=](?=[-=\s]|$)|\d{1,9}[.)](?=\s|$))/

/** DingTalk's handling of backslashes is uncertain, so they go only where a mark would otherwise act. */
export const dingtalkMarkdown: Place = {
  markup: true,
  stringsOnly: true,
  escape(text, midLine) {
    const liveBrackets = !inertBrackets(text)
    const lines = text.split(lineBreak).map((raw, index) => {
      const starts = index > 0 || !midLine
      let line = (starts ? raw.trimStart() : raw).replace(liveMarks, (mark) => entities[mark] ?? `\\${mark}`)
      if (starts) line = line.replace(liveStart, (start) => `${start.slice(0, -1)}\\${start.slice(-1)}`)
      return liveBrackets ? line.replace(/[[\]]/g, '\\$&') : line
    })
    return lines.join('\n\n').replace(/\n{3,}/g, '\n\n')
  },
}

/** Brackets in pairs, such as those of `[FIRING:1] disk`, neither make a link nor end one. */
function inertBrackets(text: string): boolean {
  return !/\][(:[]/.test(text) && !/[[\]]/.test(text.replace(/\[[^[\]\n]*\]/g, ''))
}

/** The chat list shows no entities, and raw HTML can blank a message. */
export const dingtalkTitle: Place = {
  markup: false,
  escape: (text) => text.replaceAll('<', '＜').replaceAll('>', '＞').replaceAll('@', '@\u200b'),
}

/** DingTalk's `text` type, written from the markdown templates with their markup taken out. */
export const dingtalkText: Place = {
  ...plain,
  prepare: (source) =>
    source
      .replace(/^(?:#+|>) |\*\*|!\[[^\]]*\]\([^)]*\)/g, '')
      .replace(/\[([^\]]*)\]\(([^)]*)\)/g, '$1 $2')
      .trim(),
}

/** `prose.text` may have been cut short; a link that lost its end still leads to its whole URL. */
export function writeProse({ text, links }: Prose, place: Place, midLine: boolean): string {
  let written = ''
  let at = 0
  for (const { url, start, end } of place.markup ? links : []) {
    const target = start >= at && start < text.length - 1 && linkTarget(url)
    if (!target) continue
    // A `!` just before the link would make an image of it.
    written += place.escape(text.slice(at, start), midLine || at > 0).replace(/!$/, '!\u200b')
    written += `[${place.escape(text.slice(start, end), true)}](${target})`
    at = end
  }
  return written + place.escape(text.slice(at), midLine || at > 0)
}
