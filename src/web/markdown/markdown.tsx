import { type ComponentChildren, h, type VNode } from 'preact'
import type { Message } from '../../client/index.js'
import { classes } from '../kit/classes.js'
import { Anchor } from '../message/anchor.js'
import { me } from '../session.js'
import type { Inline } from './emphasis.js'
import { type Block, parse } from './parse.js'

const tags = {
  text: 'p',
  quote: 'blockquote',
  heading: 'h3',
  block: 'pre',
  code: 'code',
  strong: 'strong',
  em: 'em',
  del: 'del',
} as const

function draw(node: Inline | Block): ComponentChildren {
  if (typeof node === 'string') return node
  if (node.type === 'link') return <Anchor url={node.url}>{node.text}</Anchor>
  if (node.type === 'mention')
    return <span class={classes('mention', node.userId === me().id && 'own')}>{node.text}</span>
  return h(tags[node.type], null, 'children' in node ? node.children.map(draw) : node.text)
}

interface MarkdownProps {
  message: Pick<Message, 'text' | 'links' | 'mentions'>
  /** The stretch to show; by default, all of it. */
  start?: number
  end?: number
}

export function Markdown({ message, start = 0, end = message.text.length }: MarkdownProps): VNode {
  const spans = [...message.links, ...(message.mentions ?? [])]
    .filter((span) => span.start >= start && span.end <= end)
    .map((span) => ({ ...span, start: span.start - start, end: span.end - start }))
  return (
    <div class="markdown" dir="auto">
      {parse(message.text.slice(start, end), spans).map(draw)}
    </div>
  )
}
