import type { Message } from '../../protocol/messages.js'
import type { Values } from '../template/values.js'
import { type CardContext, defineCard, type EventCard } from './card-type.js'
import { marks, nearestColor } from './color.js'

export const messageShape = {
  sender: 'line',
  /** The title of a hook's post, or else the sender's name. */
  heading: 'line',
  text: 'text',
  cards: [{ title: 'line', description: 'line', siteName: 'line', url: 'url', imageKey: 'word', imageUrl: 'url' }],
  /** The links that have no card. */
  links: [{ label: 'line', url: 'url' }],
  attachments: [{ mark: 'word', title: 'line', url: 'url', fields: [{ label: 'line', value: 'text' }] }],
  files: [{ name: 'line' }],
} as const
type MessageShape = typeof messageShape

/** What every card that shows a message is made of. */
export function describeMessage(message: Message, context: CardContext): EventCard<MessageShape> {
  const { sender, attachments = [], files = [] } = message
  const framed = attachments.map(({ title, titleLink, color, fields }) => {
    const nearest = nearestColor(color)
    return { color: nearest, mark: nearest && marks[nearest], title, url: titleLink, fields }
  })
  const details = attachments.flatMap(({ fields }) => fields.map(({ label, value }) => `${label}: ${value}`))
  // A post with no text of its own has its title as its text.
  const titles = attachments.flatMap(({ title }) => (title && !message.text.includes(title) ? title : []))
  const repeatsTitle = attachments.some(({ title }) => title === message.text)
  const [link] = message.links
  const text = link
    ? message.text.slice(0, link.start) + URL.parse(link.url)?.host + message.text.slice(link.end)
    : message.text
  const parts = [...titles, text, ...details, ...files.map(({ name }) => `📎 ${name}`)]
  const titleLink = attachments.find((each) => each.titleLink)?.titleLink
  return {
    values: {
      sender: sender.name,
      heading: attachments[0]?.title ?? sender.name,
      text: repeatsTitle ? null : message,
      ...linkValues(message, context),
      attachments: framed,
      files,
    },
    color: framed.find(({ color }) => color)?.color,
    line: `${sender.name}: ${parts.filter(Boolean).join(' · ')}`,
    link: titleLink ? { url: titleLink } : link && { url: link.url, label: link.preview?.title },
  }
}

function linkValues({ text, links }: Message, context: CardContext): Pick<Values<MessageShape>, 'cards' | 'links'> {
  const distinct = [...new Map(links.map((link) => [link.url, link])).values()]
  return {
    cards: distinct.flatMap(({ url, preview }) => {
      if (!preview) return []
      const image = preview.image ? context.image(preview.image) : {}
      return { ...preview, url, imageKey: image.key, imageUrl: image.url }
    }),
    links: distinct.flatMap(({ url, start, end, preview }) => (preview ? [] : { url, label: text.slice(start, end) })),
  }
}

export const message = defineCard({
  name: 'message',
  on: 'message.created',
  title: { en: '${heading} · ${room}', zh: '${heading} · ${room}' },
  shape: messageShape,
  describe: (event, context) => describeMessage(event.message, context),
})
