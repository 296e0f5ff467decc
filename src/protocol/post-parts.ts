import type { Attachment } from './hooks.js'
import type { Message } from './messages.js'

/** A stretch of a message's text to show. With `attachment`, it is the body between that one's title and fields. */
export interface PostPart {
  start: number
  end: number
  attachment?: Attachment
}

/**
 * A message in the order in which to show it, for a client that draws attachments itself. `text` spells out every
 * title and field too; these parts leave that out, so that nothing shows twice. Only an attachment's part can be empty.
 */
export function postParts({ text, attachments = [] }: Pick<Message, 'text' | 'attachments'>): PostPart[] {
  const parts: PostPart[] = []
  const addPlain = (from: number, to: number): void => {
    const stretch = text.slice(from, to)
    const start = to - stretch.trimStart().length
    if (start < to) parts.push({ start, end: from + stretch.trimEnd().length })
  }
  let at = 0
  for (const attachment of attachments) {
    addPlain(at, attachment.start)
    parts.push({ start: attachment.bodyStart, end: attachment.bodyEnd, attachment })
    at = attachment.end
  }
  addPlain(at, text.length)
  return parts
}
