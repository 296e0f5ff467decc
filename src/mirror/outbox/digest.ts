import { marks } from '../../chat-platforms/color.js'
import { oneLine } from '../../chat-platforms/markup.js'
import { nextTurn, turnIfBusy } from '../../platform/turns.js'
import { truncate } from '../../protocol/text.js'
import type { Card } from '../cards/card-type.js'
import { digest } from '../cards/reports.js'
import type { Context } from '../context.js'
import type { Target } from '../destination.js'
import { binarySearch, type RenderTarget } from '../renderer.js'
import { cardContext, loadRoomNames, messageUrl, renderTargetOf } from './card-context.js'
import { type Composed, composeOne, render } from './compose.js'
import { type Item, type Mergeable, renderItem } from './items.js'
import { loadMentions } from './mentions.js'

type Line = { time: string; text: string; url?: string | null; label?: string | null }

/** The length of a line when the pace leaves no room for whole ones. */
const shortLineLength = 300
const maxLabelLength = 60
/** About what a line's time, link and markup add to it. */
const lineOverheadBytes = 80

async function linesOf(
  context: Context,
  target: Target,
  items: Mergeable[],
  roomNames: Map<string, string>,
): Promise<Line[]> {
  await nextTurn('mirrors')
  // Swedish dates are ISO 8601.
  const clock = new Intl.DateTimeFormat('sv', {
    timeZone: target.timeZone ?? undefined,
    dateStyle: 'short',
    timeStyle: 'medium',
  })
  const today = clock.format().slice(0, 11)
  const forCards = cardContext(context, target)
  const lines: Line[] = []
  for (const item of items) {
    // Parsing many long messages must not hold the event loop.
    await turnIfBusy('mirrors')
    const { event, type } = item
    const {
      line,
      color,
      url,
      link = { url, label: undefined },
    } = await renderItem(item, () => type.describe(event, forCards))
    const room = roomNames.size > 1 && `${roomNames.get(event.roomId)} ·`
    const time = clock.format(Date.parse(event.at))
    lines.push({
      time: time.slice(time.startsWith(today) ? today.length : 'YYYY-'.length),
      text: oneLine([color && marks[color], room, line].filter(Boolean).join(' ')),
      url: link.url,
      label: link.label && truncate(link.label, maxLabelLength),
    })
  }
  return lines
}

/** Cuts lines to `maxLength`, and counts neighbours that are the same. */
function merged(lines: Line[], maxLength: number): Line[] {
  const runs: { first: Line; last: Line; count: number }[] = []
  for (const line of lines) {
    const run = runs.at(-1)
    if (run?.last.text === line.text && run.last.url === line.url)
      Object.assign(run, { last: line, count: run.count + 1 })
    else runs.push({ first: line, last: line, count: 1 })
  }
  return runs.map(({ first, last, count }) => ({
    ...last,
    time: first.time === last.time ? last.time : `${first.time}–${last.time}`,
    text: truncate(last.text, maxLength) + (count > 1 ? ` ×${count}` : ''),
  }))
}

/** Estimates how many cards `lines` fill at their whole length. */
async function cardsNeeded({ renderer }: Context, to: RenderTarget, lines: Line[]): Promise<number> {
  const capacity = await binarySearch(1, 32_000, (bytes) =>
    to.fits(renderer.whole(digest, { values: { lines: [{ time: '0', text: 'x'.repeat(bytes) }] } }, to)),
  )
  let cards = 0
  let room = 0
  for (const { text } of merged(lines, Number.POSITIVE_INFINITY)) {
    const bytes = Buffer.byteLength(text) + lineOverheadBytes
    if (bytes > room) [cards, room] = [cards + 1, capacity]
    room -= bytes
  }
  return cards
}

/**
 * As many of `offered` as one card can hold, from the first. Lines are cut only if whole ones would take more than
 * `callsLeft` cards. Without `callsLeft` the card holds them all, since it replaces one that did.
 */
export async function composeDigest(
  context: Context,
  target: Target,
  offered: Mergeable[],
  callsLeft?: number,
): Promise<Composed> {
  const first = offered[0] as Mergeable
  if (offered.length === 1) return composeOne(context, target, first)
  const roomNames = await loadRoomNames(context, offered)
  const mentionOf = await loadMentions(context, target, offered)
  const lines = await linesOf(context, target, offered, roomNames)
  const isLong = ({ text }: Line): boolean => text.length > shortLineLength
  const cuts =
    lines.some(isLong) && (await cardsNeeded(context, renderTargetOf(context, target), lines)) > (callsLeft ?? 1)
  const url = messageUrl(context, target, first.event)
  const take = (count: number): { card: Card; to: RenderTarget; items: Item[] } => {
    const items = offered.slice(0, count)
    const some = lines.slice(0, count)
    const room = [...new Set(items.map(({ event }) => roomNames.get(event.roomId)))].join(', ')
    const values = { count, lines: merged(some, cuts ? shortLineLength : Number.POSITIVE_INFINITY) }
    const card = { values, url, shortened: cuts && some.some(isLong) }
    return { card, items, to: renderTargetOf(context, target, room, mentionOf(items)) }
  }
  const fits = (count: number): boolean => {
    const { card, to } = take(count)
    return to.fits(context.renderer.whole(digest, card, to))
  }
  // Doubling first keeps the search from rendering hundreds of long lines that cannot fit.
  let most = 2
  while (most < offered.length && fits(most)) most *= 2
  const count =
    callsLeft === undefined ? offered.length : await binarySearch(most / 2, Math.min(most, offered.length), fits)
  if (count === 1) return composeOne(context, target, first)
  const { card, to, items } = take(count)
  const { shortened, ...contents } = await render(context, target, to, digest, card)
  const includes = [...new Set(items.flatMap(({ row }) => row.messageId ?? []))]
  const cut = cuts || shortened ? items.filter((_, index) => isLong(lines[index] as Line)) : []
  return { items, contents: { ...contents, includes }, shortened: cut }
}
