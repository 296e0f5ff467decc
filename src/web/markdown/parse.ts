import { type Atom, type Span, splitAtoms } from './atoms.js'
import { emphasise, type Inline } from './emphasis.js'

export type Block = { type: 'text' | 'quote' | 'heading'; children: Inline[] } | { type: 'block'; text: string }

type Line = (string | Atom)[]

const prefixes = [
  // `>_<` and `>= 3` are not quotes.
  ['quote', /^[>＞](?: |$|(?=[\p{L}*]))/u],
  ['heading', /^#{1,6} +/],
] as const

/** Light Markdown. Whatever is not a complete mark stays as typed, and nothing is ever read as HTML. */
export function parse(text: string, spans: readonly Span[] = []): Block[] {
  const blocks: Block[] = []
  let line: Line = []
  const endLine = (): void => {
    addLine(blocks, line)
    line = []
  }
  for (const piece of splitAtoms(text, spans)) {
    if (typeof piece === 'string') {
      piece.split(/\r\n?|\n/).forEach((part, index) => {
        if (index > 0) endLine()
        if (part) line.push(part)
      })
    } else if (piece.type === 'block') {
      if (line.length > 0) endLine()
      blocks.push({ type: 'block', text: piece.text })
    } else {
      line.push(piece)
    }
  }
  if (line.length > 0) endLine()
  return blocks
}

function addLine(blocks: Block[], line: Line): void {
  const first = typeof line[0] === 'string' ? line[0] : ''
  const [type, prefix] = prefixes.find(([, pattern]) => pattern.test(first)) ?? (['text'] as const)
  const children = emphasise(prefix ? [first.replace(prefix, ''), ...line.slice(1)] : line)
  const last = blocks.at(-1)
  if (last?.type === type) last.children.push('\n', ...children)
  else if (children.length > 0) blocks.push({ type, children })
}

function textOf(node: Inline | Block): string {
  if (typeof node === 'string') return node
  return 'children' in node ? node.children.map(textOf).join('') : node.text
}

/** A message on one line, without its marks. */
export function plainText(text: string, spans?: readonly Span[]): string {
  return parse(text, spans).map(textOf).join(' ').replace(/\s+/g, ' ').trim()
}
