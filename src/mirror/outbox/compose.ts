import { isDeepStrictEqual } from 'node:util'
import type { Job } from '../../chat-platforms/adapter.js'
import type { Json } from '../../chat-platforms/markup.js'
import { nextTurn } from '../../platform/turns.js'
import type { Recipient } from '../../protocol/destinations.js'
import type { Card, Layout } from '../cards/card-type.js'
import { expired } from '../cards/reports.js'
import type { Context } from '../context.js'
import type { Target } from '../destination.js'
import type { RenderTarget } from '../renderer.js'
import { webhookBody } from '../webhooks/body.js'
import { buttonAdder } from './bridged.js'
import { cardContext, loadRoomNames, messageUrl, renderTargetOf } from './card-context.js'
import { picturesOf, uploadImages } from './images.js'
import { type Item, renderItem } from './items.js'
import { callsOf, loadMentions } from './mentions.js'
import { placeInThread } from './threads.js'

/** What a payload holds. */
export interface Contents {
  content: Json
  /** The same without mentions and images, where it has any. */
  bare?: Json
  /** The destination's options that shaped it. If they change, it is drawn again. */
  drawnFor: string
  recipients?: Recipient[]
  cardIds?: string[]
  /** Each recipient gets a card that can be changed later, and not one of a batch. */
  singly?: boolean
  threadRoots?: Job['threadRoots']
  /** The sources of the pictures that follow the card. */
  pictures?: string[]
  /** The message whose own card this is. */
  shows?: string
  /** The other messages whose text it holds. */
  includes?: string[]
  /** In an update, one for each content, with its `cardIds`. */
  more?: Contents[]
}

/** A payload before it is stored. `items` may be fewer than were offered. */
export interface Composed {
  items: Item[]
  contents: Contents
  quotedId?: string
  /** The items whose text was cut. */
  shortened?: Item[]
}

/** Each takes one of a robot's calls. */
const maxPictureCalls = 3

export function drawnFor({ adapters }: Context, { kind, language, format, keyword }: Target): string {
  return adapters[kind].cards ? JSON.stringify([language, format, keyword]) : ''
}

export async function render(
  context: Context,
  target: Target,
  to: RenderTarget,
  layout: Layout,
  card: Card,
  bare = card,
): Promise<Contents & { shortened: boolean }> {
  const { content, shortened } = await context.renderer.fitted(layout, card, to)
  const same = !to.mention.all && !to.mention.userIds?.length && isDeepStrictEqual(card, bare)
  const without = same ? content : (await context.renderer.fitted(layout, bare, { ...to, mention: {} })).content
  const differs = JSON.stringify(without) !== JSON.stringify(content)
  return { content, shortened, bare: differs ? without : undefined, drawnFor: drawnFor(context, target) }
}

/** One item by itself. */
export async function composeOne(
  context: Context,
  target: Target,
  item: Item,
  upload = uploadImages,
): Promise<Composed> {
  const { row, type } = item
  const { event, threadRoots } = await placeInThread(context, target, item)
  const items = [item]
  if (!event) {
    return {
      items,
      contents: await render(context, target, renderTargetOf(context, target), expired, { values: { count: row.seq } }),
    }
  }
  const message = 'message' in event ? event.message : undefined
  if (!type) {
    const content = (await webhookBody(context, row, event)) as unknown as Json
    return { items, contents: { content, drawnFor: drawnFor(context, target) }, quotedId: message?.replyTo?.id }
  }
  const roomNames = await loadRoomNames(context, items)
  const mentionOf = await loadMentions(context, target, items)
  const addButtons = buttonAdder(context, target, item)
  const plain = renderTargetOf(context, target, roomNames.get(event.roomId), mentionOf(items))
  const to = { ...plain, fits: (card: Json) => plain.fits(addButtons(card)) }
  const describe = async (imageKeys?: Map<string, string>): Promise<Card> => {
    const card = type.describe(
      event,
      cardContext(context, target, imageKeys, imageKeys && callsOf(context, target, item)),
    )
    // Parsing a long message and rendering it each take a turn of the event loop.
    await nextTurn('mirrors')
    return { ...card, url: card.url === undefined ? messageUrl(context, target, event) : card.url }
  }
  const imageKeys = await upload(context, target, message)
  const openIds = row.mode === 'personal' ? message?.task?.notify?.openIds : undefined
  const own = row.eventType === 'message.created'
  const { shortened, ...rendered } = await renderItem(item, async () =>
    render(context, target, to, type, await describe(imageKeys), await describe()),
  )
  const contents: Contents = {
    ...rendered,
    content: addButtons(rendered.content),
    bare: rendered.bare && addButtons(rendered.bare),
    threadRoots,
    singly: item.recipients && row.mode === 'personal',
    recipients: row.mode === 'personal' ? (openIds ?? []).map((id) => ({ type: 'open_id', id })) : undefined,
    pictures:
      own && message && context.adapters[target.kind].cards?.sendsPictures
        ? picturesOf(message).slice(0, maxPictureCalls)
        : undefined,
    shows: own ? message?.id : undefined,
    includes: [own || openIds ? [] : (message?.id ?? []), message?.replyTo?.id ?? []].flat(),
  }
  return { items, contents, quotedId: message?.replyTo?.id, shortened: shortened ? items : [] }
}
