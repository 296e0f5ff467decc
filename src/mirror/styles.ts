import type { MirrorMention } from '../protocol/mirror.js'
import type { PlaceOf } from './template/compile.js'
import { dingtalkMarkdown, dingtalkText, dingtalkTitle, larkMarkdown, type Place, plain } from './template/escape.js'
import type { Json } from './template/values.js'

/** One way to write a card: which templates it reads, how it escapes, and what it makes of the filled frame. */
export interface Style {
  folder: 'lark' | 'dingtalk'
  /** The place of the strings in a card type's template. */
  body: Place
  placeOf: PlaceOf
  /** Blocks that end the body. They are written here so that no template can escape, shorten or drop them. */
  footer(keyword: string | null, mention: MirrorMention): Json[]
  finish(frame: Json, mention: MirrorMention): Json
}

export function mentionsAnyone({ all, mobiles = [], userIds = [] }: MirrorMention): boolean {
  return all === true || mobiles.length + userIds.length > 0
}

const lark: Style = {
  folder: 'lark',
  body: plain,
  placeOf: (key, { tag }) => (key === 'content' && (tag === 'markdown' || tag === 'lark_md') ? larkMarkdown : plain),
  footer(keyword, { all, userIds = [] }) {
    const ats = [...(all ? ['all'] : []), ...userIds].map((id) => `<at id=${id}></at>`)
    const blocks: Json[] = ats.length > 0 ? [{ tag: 'markdown', content: ats.join(' ') }] : []
    return keyword ? [...blocks, { tag: 'div', text: { tag: 'plain_text', content: keyword } }] : blocks
  },
  finish: (frame) => frame,
}

interface DingtalkFrame {
  title?: string
  text?: string[]
  button?: { title: string; url: string }
}

function dingtalk(body: Place, finish: (frame: DingtalkFrame, at: Json | undefined) => Json): Style {
  return {
    folder: 'dingtalk',
    body,
    placeOf: (key) => (key === 'text' ? body : dingtalkTitle),
    footer(keyword, { mobiles = [], userIds = [] }) {
      const ats = [...mobiles, ...userIds].map((id) => `@${id}`).join(' ')
      return [ats, keyword ?? ''].filter(Boolean)
    },
    finish(frame, mention) {
      const { all = false, mobiles = [], userIds = [] } = mention
      const at = mentionsAnyone(mention) ? { atMobiles: mobiles, atUserIds: userIds, isAtAll: all } : undefined
      return finish(frame as DingtalkFrame, at)
    },
  }
}

const paragraphs = (...parts: (string | string[] | undefined)[]): string[] => parts.flatMap((part) => part ?? [])

export const styles = {
  lark,
  dingtalk: dingtalk(dingtalkMarkdown, ({ title = '', text, button }, at): Json => {
    // An action card is not known to honour mentions, so a card with any has its button as a link.
    if (button && !at) {
      const actionCard = {
        title,
        text: paragraphs(text).join('\n\n'),
        singleTitle: button.title,
        singleURL: button.url,
      }
      return { msgtype: 'actionCard', actionCard }
    }
    const markdown = { title, text: paragraphs(text, button && `[${button.title}](${button.url})`).join('\n\n') }
    return { msgtype: 'markdown', markdown, ...(at && { at }) }
  }),
  dingtalkText: dingtalk(dingtalkText, ({ text, button }, at) => ({
    msgtype: 'text',
    text: { content: paragraphs(text, button && `${button.title} ${button.url}`).join('\n') },
    ...(at && { at }),
  })),
}
