import { codeEnd, matchEnd } from '../../protocol/code-spans.js'

/** A link or a mention, where the server found it. */
export type Span = { start: number; end: number } & ({ url: string } | { userId: string })

export type Atom =
  | { type: 'code' | 'block'; text: string }
  | { type: 'link'; text: string; url: string }
  | { type: 'mention'; text: string; userId: string }

interface Placed {
  start: number
  end: number
  atom: Atom
}

const slackEnding = /(?:\|[^<>\n]*)?>/y
// A label that reads as an address could pass for where the link leads, so the real address is shown instead.
const addressLike = /:\/\/|[\p{L}\p{N}][.。．][a-z]{2,}/iu

/** `text` as plain stretches and as the pieces inside which no other mark counts: code, links and mentions. */
export function splitAtoms(text: string, spans: readonly Span[]): (string | Atom)[] {
  const pieces: (string | Atom)[] = []
  const opening = /`+|^~~~/gm
  let at = 0
  let marks = opening.exec(text)
  const take = ({ start, end, atom }: Placed): void => {
    pieces.push(text.slice(at, start), atom)
    at = end
  }
  const sorted = [...spans].sort((a, b) => a.start - b.start)
  const linkStarts = [...sorted.filter((span) => 'url' in span).map(({ start }) => start), text.length]
  let nextLink = 0
  const takeCodeBefore = (limit: number): void => {
    for (; marks && marks.index < limit; marks = opening.exec(text)) {
      const start = marks.index
      while ((linkStarts[nextLink] as number) < start) nextLink++
      const end = start < at ? undefined : codeEnd(text, start, marks[0])
      // The server finds no link in code, so what holds a link is not code.
      if (end !== undefined && end <= (linkStarts[nextLink] as number)) {
        take({ start, end, atom: codeOf(text.slice(start, end), marks[0]) })
      }
      opening.lastIndex = Math.max(opening.lastIndex, at)
    }
  }
  for (const span of sorted) {
    if (span.start < at) continue
    const placed = place(text, span, at)
    takeCodeBefore(placed.start)
    if (span.start >= at) take(placed.start >= at ? placed : place(text, span, at))
  }
  takeCodeBefore(text.length)
  return [...pieces, text.slice(at)].filter((piece) => piece !== '')
}

function codeOf(typed: string, marks: string): Atom {
  if (marks.length < 3) return { type: 'code', text: typed.slice(marks.length, -marks.length) }
  const inside = typed.slice(marks.length)
  let end = inside.length
  while (inside[end - 1] === marks[0]) end--
  // A lone word after the opening fence names a language, where more lines follow.
  const text = inside.slice(0, end).replace(/^(?:[\w+#-]*\r?\n(?=\s*\S))?/, '')
  return { type: 'block', text: text.trimEnd() }
}

/** A span, with the `[label](…)` or `<…|label>` around it, if that starts no earlier than `from`. */
function place(text: string, span: Span, from: number): Placed {
  const { start, end } = span
  const typed = text.slice(start, end)
  if ('userId' in span) return { start, end, atom: { type: 'mention', text: typed, userId: span.userId } }
  const link = (label: string): Atom => ({ type: 'link', text: label.trim() ? label : typed, url: span.url })
  const slackEnd = start > from && text[start - 1] === '<' ? matchEnd(slackEnding, text, end) : undefined
  if (slackEnd !== undefined) {
    const label = text.slice(end + 1, slackEnd - 1)
    if (!addressLike.test(label)) return { start: start - 1, end: slackEnd, atom: link(label) }
  }
  const bracket = text[end] === ')' && text.endsWith('](', start) ? openingBracket(text, start - 2, from) : -1
  if (bracket >= 0) {
    const label = text.slice(bracket + 1, start - 2)
    const opens = bracket > from && text[bracket - 1] === '!' ? bracket - 1 : bracket
    if (!addressLike.test(label)) return { start: opens, end: end + 1, atom: link(label) }
  }
  return { start, end, atom: link(typed) }
}

function openingBracket(text: string, closing: number, from: number): number {
  for (let at = closing, depth = 0; at >= from && text[at] !== '\n'; at--) {
    if (text[at] === ']') depth++
    else if (text[at] === '[' && --depth === 0) return at
  }
  return -1
}
