import { query } from '../../platform/database/index.js'
import type { RoomEvent } from '../../protocol/events.js'
import type { MirrorMention, Recipient } from '../../protocol/mirror.js'
import type { Card, CardContext, Layout } from '../cards/card-type.js'
import { digest, expired } from '../cards/reports.js'
import type { Context } from '../context.js'
import { type Audience, greatest } from '../deck.js'
import type { Target } from '../destination.js'
import type { Adapter } from '../platforms/adapter.js'
import { mirrors } from '../tables.js'
import type { Json } from '../template/values.js'
import { digestEntries, digestLines } from './digest.js'
import { uploadImages } from './images.js'
import type { Item, Mergeable } from './items.js'
import type { Rule } from './select.js'
import { drawing } from './undrawable.js'

/** What a parcel holds. */
export interface Contents {
  content: Json
  /** The same without mentions and images, where it has any. */
  bare?: Json
  /** The destination's options that shaped it. If they change, it is drawn again. */
  drawnFor: string
  recipients?: Recipient[]
  cardIds?: string[]
  /** The message whose card this is. */
  shows?: string
}

/** A parcel before it is fixed. `items` may be fewer than were offered. */
export interface Composed {
  items: Item[]
  contents: Contents
  quotedId?: string
}

const rulesOf = query((orm, dialect) => orm.select().from(mirrors).where(dialect.among(mirrors.id, 'ids')))

export function drawnFor({ kind, language, format, keyword }: Target): string {
  return kind === 'webhook' ? '' : JSON.stringify([language, format, keyword])
}

export function audienceOf({ adapters }: Context, target: Target, room = '', mention: MirrorMention = {}): Audience {
  const { style, fits } = adapters[target.kind].cards as NonNullable<Adapter['cards']>
  return { style: style(target), fits, language: target.language, keyword: target.keyword, room, mention }
}

/** A link to a loopback address would be dead on a phone, so there is none until the operator gives a URL. */
function messageUrl({ settings: { messageUrl, publicUrl } }: Context, event: RoomEvent): string | undefined {
  if (!('message' in event)) return undefined
  return (messageUrl ?? (publicUrl && `${publicUrl}/#/rooms/{roomId}/{messageId}`))
    ?.replaceAll('{roomId}', event.roomId)
    .replaceAll('{messageId}', event.message.id)
}

function cardContext({ settings }: Context, target: Target, imageKeys?: Map<string, string>): CardContext {
  return {
    say: (wording) => wording[target.language],
    image: (path) => ({ key: imageKeys?.get(path), url: settings.publicUrl && settings.publicUrl + path }),
  }
}

/** The names of the items' rooms, and a function that gives the mentions that their mirrors ask for. */
async function surroundings(
  { db, rooms }: Context,
  items: Item[],
): Promise<{ roomNames: Map<string, string>; mentionOf(some: Item[]): MirrorMention }> {
  const roomNames = new Map<string, string>()
  for (const roomId of new Set(items.flatMap(({ row }) => row.roomId ?? []))) {
    roomNames.set(roomId, (await rooms.find(db, roomId))?.name ?? '')
  }
  const ids = JSON.stringify([...new Set(items.flatMap(({ row }) => row.mirrorId ?? []))])
  const rules = (await rulesOf(db, { ids })).map(({ id, rule }) => ({ id, ...(JSON.parse(rule) as Rule).mention }))
  const mentionOf = (some: Item[]): MirrorMention => {
    const used = rules.filter(({ id }) => some.some(({ row, cardIds }) => row.mirrorId === id && !cardIds))
    const union = (field: 'mobiles' | 'userIds'): string[] =>
      [...new Set(used.flatMap((each) => each[field] ?? []))].slice(0, 50)
    return { all: used.some(({ all }) => all), mobiles: union('mobiles'), userIds: union('userIds') }
  }
  return { roomNames, mentionOf }
}

function draw(
  { deck }: Context,
  target: Target,
  audience: Audience,
  layout: Layout,
  card: Card,
  bare = card,
): Contents {
  const content = deck.fitted(layout, card, audience)
  const without = deck.fitted(layout, bare, { ...audience, mention: {} })
  const differs = JSON.stringify(without) !== JSON.stringify(content)
  return { content, bare: differs ? without : undefined, drawnFor: drawnFor(target) }
}

/** One item by itself. */
export async function composeOne(context: Context, target: Target, item: Item): Promise<Composed> {
  const { row, event, type, cardIds } = item
  const items = [item]
  if (!event) {
    return {
      items,
      contents: draw(context, target, audienceOf(context, target), expired, { values: { count: row.seq } }),
    }
  }
  const message = 'message' in event ? event.message : undefined
  if (!type) {
    const content = { type: event.type, timestamp: event.at, data: event } as unknown as Json
    return { items, contents: { content, drawnFor: drawnFor(target) }, quotedId: message?.replyTo?.id }
  }
  const { roomNames, mentionOf } = await surroundings(context, items)
  const audience = audienceOf(context, target, roomNames.get(event.roomId), mentionOf(items))
  const describe = (imageKeys?: Map<string, string>): Card => {
    const card = type.describe(event, cardContext(context, target, imageKeys))
    return { ...card, url: card.url === undefined ? messageUrl(context, event) : card.url }
  }
  const imageKeys = await uploadImages(context, target, message?.links ?? [])
  const openIds = row.mode === 'personal' ? message?.task?.notify?.openIds : undefined
  const contents: Contents = {
    ...drawing(item, () => draw(context, target, audience, type, describe(imageKeys), describe())),
    recipients: row.mode === 'personal' ? (openIds ?? []).map((id) => ({ type: 'open_id', id })) : undefined,
    cardIds,
    shows: row.eventType === 'message.created' ? message?.id : undefined,
  }
  return { items, contents }
}

/** As many of `offered` as one card can hold, from the first. */
export async function composeDigest(context: Context, target: Target, offered: Mergeable[]): Promise<Composed> {
  const first = offered[0] as Mergeable
  if (offered.length === 1) return composeOne(context, target, first)
  const { roomNames, mentionOf } = await surroundings(context, offered)
  const entries = digestEntries(offered, cardContext(context, target), target.timeZone, roomNames)
  const url = messageUrl(context, first.event)
  const take = (count: number): { card: Card; audience: Audience; items: Item[] } => {
    const items = offered.slice(0, count)
    const room = [...new Set(items.map(({ event }) => roomNames.get(event.roomId)))].join(', ')
    const card = { values: { count, lines: digestLines(entries.slice(0, count)) }, url }
    return { card, items, audience: audienceOf(context, target, room, mentionOf(items)) }
  }
  const count = greatest(1, offered.length, (each) => {
    const { card, audience } = take(each)
    return audience.fits(context.deck.whole(digest, card, audience))
  })
  if (count === 1) return composeOne(context, target, first)
  const { card, audience, items } = take(count)
  return { items, contents: draw(context, target, audience, digest, card) }
}
