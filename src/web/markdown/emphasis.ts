import type { Atom } from './atoms.js'

export type Inline = string | Atom | { type: 'strong' | 'em' | 'del'; children: Inline[] }

const styles: Record<string, ('strong' | 'em' | 'del')[]> = {
  '*': ['em'],
  _: ['em'],
  '**': ['strong'],
  '***': ['em', 'strong'],
  '~~': ['del'],
}
const marks = /(\*+|_+|~+)/
const space = /\s/
// Chinese has no spaces, so a mark may touch its characters. It may not split `snake_case` or `2*3*4`.
const word = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u

function edge(piece: string | Atom | undefined, side: 0 | -1): string {
  if (piece === undefined) return ' '
  return typeof piece === 'string' ? (piece.at(side) as string) : '.'
}

/** Pairs the marks of one line. Each mark is open at most once, so the time is linear and the nesting shallow. */
export function emphasise(line: readonly (string | Atom)[]): Inline[] {
  const pieces = line
    .flatMap<string | Atom>((each) => (typeof each === 'string' ? each.split(marks) : each))
    .filter(Boolean)
  const inlines: Inline[] = []
  const open = new Map<string, number>()
  pieces.forEach((piece, index) => {
    if (typeof piece !== 'string' || !Object.hasOwn(styles, piece)) {
      inlines.push(piece)
      return
    }
    const before = edge(pieces[index - 1], -1)
    const after = edge(pieces[index + 1], 0)
    const mayTouchWords = piece.length > 1
    const opened = open.get(piece)
    if (opened !== undefined && !space.test(before) && (mayTouchWords || !word.test(after))) {
      const children = inlines.splice(opened).slice(1)
      inlines.push(...(styles[piece] ?? []).reduce<Inline[]>((inner, type) => [{ type, children: inner }], children))
      for (const [mark, at] of open) if (at >= opened) open.delete(mark)
    } else {
      if (!space.test(after) && (mayTouchWords || !word.test(before))) open.set(piece, inlines.length)
      inlines.push(piece)
    }
  })
  return inlines
}
