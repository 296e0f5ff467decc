import { marks } from '../chat-platforms/color.js'
import type { Adapters } from '../chat-platforms/index.js'
import type { Style } from '../chat-platforms/markup.js'
import { type Json, plain } from '../chat-platforms/markup.js'
import { nextTurn } from '../platform/turns.js'
import type { Language } from '../protocol/destinations.js'
import type { Call } from '../protocol/hooks.js'
import type { MirrorMention } from '../protocol/mirror.js'
import { truncate } from '../protocol/text.js'
import type { Card, Layout } from './cards/card-type.js'
import { cardTypes } from './cards/index.js'
import { digest, expired, test } from './cards/reports.js'
import { compile, type Template } from './template/compile.js'
import { TemplateFiles } from './template/files.js'
import { TemplateError } from './template/strings.js'
import type { Rendering, Shape } from './template/values.js'

/** The destination and room that a card is rendered for. */
export interface RenderTarget {
  style: Style
  /** For a card that `style` cannot write truly. */
  textStyle?: Style
  language: Language
  keyword: string | null
  mention: MirrorMention
  room: string
  /** Whether the platform would take this content. */
  fits(content: Json): boolean
}

type Compiled = { title: Template; summary: Template; body: Template }
type Templates = { frame: Template; layouts: Map<Layout, Compiled> }

const frameShape: Shape = {
  title: 'word',
  summary: 'word',
  color: 'word',
  mark: 'word',
  url: 'url',
  body: 'block',
  shortened: 'flag',
}
const maxTitleLength = 200
/** Lists lose items only when their texts, at this length, still do not fit. */
const readableLength = 200

/** Every card type's templates, checked and ready to fill. */
export class CardRenderer {
  private readonly styles = new Map<Style, Templates>()

  /** Throws an `OperatorError` that names a bad template and its fault. */
  constructor(adapters: Adapters, overrides: string | undefined) {
    const files = new TemplateFiles(overrides)
    for (const style of new Set(Object.values(adapters).flatMap(({ cards }) => Object.values(cards?.styles ?? {})))) {
      const load = <T>(name: string, read: (source: Json) => T, packaged = name): T =>
        files.load(`${style.platform}/${name}.json`, `${style.like ?? style.platform}/${packaged}.json`, read)
      const frame = load('frame', (source) => compileFrame(source, style))
      const compiled = (layout: Layout) => load(layout.name, (json) => compileLayout(json, layout, style), layout.like)
      const all: Layout[] = [...cardTypes, digest, expired, test]
      this.styles.set(style, { frame, layouts: new Map(all.map((layout) => [layout, compiled(layout)])) })
    }
    files.refuseUnknownFiles()
  }

  /** The card as it is, whatever its size. */
  whole(layout: Layout, card: Card, to: RenderTarget): Json {
    return this.render(layout, card, to, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY)
  }

  /** The card, shortened as little as the platform's limits allow. */
  async fitted(layout: Layout, card: Card, to: RenderTarget): Promise<{ content: Json; shortened: boolean }> {
    const whole = this.whole(layout, card, to)
    if (to.fits(whole)) return { content: whole, shortened: false }
    const render = (length: number, items: number): Json => this.render(layout, card, to, length, items)
    const items = await binarySearch(1, 200, (count) => to.fits(render(readableLength, count)))
    const length = await binarySearch(20, 32_000, (each) => to.fits(render(each, items)))
    return { content: render(length, items), shortened: true }
  }

  private render(layout: Layout, card: Card, to: RenderTarget, maxLength: number, maxItems: number): Json {
    const { style, textStyle, language, keyword, mention, room } = to
    const templates = this.styles.get(style) as Templates
    const { title, summary, body } = templates.layouts.get(layout) as Compiled
    const rendering: Rendering = { language, maxLength, maxItems, shortened: card.shortened ?? false, called: [] }
    const values = { ...card.values, room }
    const blocks = body(values, rendering) as Json[]
    const extras = { keyword, mention, unplaced: unplaced(mention, rendering.called), buttons: card.buttons ?? [] }
    const line = (template: Template) => template(values, { ...rendering, maxLength: maxTitleLength })
    const heading = String(line(title) ?? 'linkroom')
    const frame = {
      title: truncate(heading, maxTitleLength),
      summary: truncate(card.summary ?? String(line(summary) || heading), maxTitleLength),
      color: card.color,
      mark: card.color && marks[card.color],
      url: card.url,
      body: [...blocks, ...style.footer(extras)],
      shortened: rendering.shortened,
    }
    const filled = templates.frame(frame, rendering) ?? {}
    if (textStyle && style !== textStyle && (rendering.needsText || style.needsText?.(mention))) {
      return this.render(layout, card, { ...to, style: textStyle }, maxLength, maxItems)
    }
    return style.finish(filled, extras)
  }
}

function unplaced({ all, mobiles, userIds }: MirrorMention, called: Call[]): MirrorMention {
  const isAbsent = (id: string): boolean => !called.some((call) => call.id === id)
  return {
    all: all && !called.some(({ kind }) => kind === 'all'),
    mobiles: mobiles?.filter(isAbsent),
    userIds: userIds?.filter(isAbsent),
  }
}

/** The greatest number from `low` to `high` that `holds`, given that all below it do. `low` if there is none. */
export async function binarySearch(low: number, high: number, holds: (value: number) => boolean): Promise<number> {
  while (low < high) {
    // Each step renders a card, and together they could hold the event loop for too long.
    await nextTurn('mirrors')
    const middle = Math.ceil((low + high) / 2)
    if (holds(middle)) low = middle
    else high = middle - 1
  }
  return low
}

function compileFrame(source: Json, style: Style): Template {
  if (!JSON.stringify(source).includes('"${body}"')) throw new TemplateError('a frame must hold "${body}"')
  return compile(source, frameShape, plain, style.escaperOf)
}

function compileLayout(source: Json, layout: Layout, style: Style): Compiled {
  const { title, summary = '', body, ...rest } = Object(source) as { title?: Json; summary?: Json; body?: Json }
  if (!Array.isArray(body) || Object.keys(rest).length > 0) {
    throw new TemplateError('it must be an object with a "body" list and, if you wish, a "title" and a "summary"')
  }
  const shape: Shape = { ...layout.shape, room: 'line' }
  return {
    title: compile(title ?? { $en: layout.title.en, $zh: layout.title.zh }, shape, { ...plain, stringsOnly: true }),
    summary: compile(summary, shape, { ...plain, stringsOnly: true }),
    body: compile(body, shape, style.body, style.escaperOf),
  }
}
