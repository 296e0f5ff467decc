import type { Message } from '../../client/index.js'
import { plainText } from '../markdown/parse.js'
import { t } from '../wording/message.js'

/** A message on one line. */
export function summary({ text, links, files, task, deletedAt }: Message): string {
  if (deletedAt) return t.deleted
  return (
    plainText(text, links) || (task ? `${task.type} ${task.number}` : (files ?? []).map(({ name }) => name).join(', '))
  )
}
