import type { Language, MirrorMention } from '../protocol/mirror.js'
import type { Card, Layout } from './cards/card-type.js'
import { marks } from './cards/color.js'
import { cardTypes } from './cards/index.js'
import { digest, expired, test } from './cards/reports.js'
import { type Style, styles } from './styles.js'
import { compile, type Template } from './template/compile.js'
import { plain } from './template/escape.js'
import { TemplateFiles } from './template/files.js'
import { TemplateError } from './template/strings.js'
import { type Json, type Rendering, type Shape, shorten } from './template/values.js'

/** Whom a card is drawn for. */
export interface Audience {
  style: Style
  language: Language
  keyword: string | null
  mention: MirrorMention
  room: string
  /** Whether the platform would take this content. */
  fits(content: Json): boolean
}

type Compiled = { title: Template; body: Template }
type Layouts = Map<Layout, Compiled>

const frameShape: Shape = { title: 'word', color: 'word', mark: 'word', url: 'url', body: 'block', shortened: 'flag' }
const maxTitleLength = 200
/** Lists lose items only when their texts, at this length, still do not fit. */
const readableLength = 200

/** Every card type's templates, checked and ready to fill. */
export class Deck {
  private readonly frames = new Map<Style, Template>()
  private readonly layouts = new Map<Style, Layouts>()

  /** Throws an `OperatorError` that names a bad template and its fault. */
  constructor(overrides: string | undefined) {
    const files = new TemplateFiles(overrides)
    for (const style of Object.values(styles)) {
      const load = <T>(name: string, read: (source: Json) => T): T => files.load(`${style.folder}/${name}.json`, read)
      this.frames.set(
        style,
        load('frame', (source) => compileFrame(source, style)),
      )
      const all: Layout[] = [...cardTypes, digest, expired, test]
      this.layouts.set(
        style,
        new Map(all.map((layout) => [layout, load(layout.name, (source) => compileLayout(source, layout, style))])),
      )
    }
    files.refuseStrays()
  }

  /** The card as it is, whatever its size. */
  whole(layout: Layout, card: Card, audience: Audience): Json {
    return this.draw(layout, card, audience, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY)
  }

  /** The card, shortened as little as the platform's limits allow. */
  fitted(layout: Layout, card: Card, audience: Audience): Json {
    const whole = this.whole(layout, card, audience)
    if (audience.fits(whole)) return whole
    const draw = (length: number, items: number): Json => this.draw(layout, card, audience, length, items)
    const items = greatest(1, 200, (count) => audience.fits(draw(readableLength, count)))
    return draw(
      greatest(20, 32_000, (length) => audience.fits(draw(length, items))),
      items,
    )
  }

  private draw(layout: Layout, card: Card, audience: Audience, maxLength: number, maxItems: number): Json {
    const { style, language, keyword, mention, room } = audience
    const { title, body } = (this.layouts.get(style) as Layouts).get(layout) as Compiled
    const rendering: Rendering = { language, maxLength, maxItems, shortened: false }
    const values = { ...card.values, room }
    const frame = {
      title: shorten(String(title(values, { ...rendering, maxLength: maxTitleLength }) ?? 'linkroom'), maxTitleLength),
      color: card.color,
      mark: card.color && marks[card.color],
      url: card.url,
      body: [...(body(values, rendering) as Json[]), ...style.footer(keyword, mention)],
      shortened: rendering.shortened,
    }
    return style.finish(this.frames.get(style)?.(frame, rendering) ?? {}, mention)
  }
}

/** The greatest number from `low` to `high` that `holds`, given that all below it do. `low` if there is none. */
export function greatest(low: number, high: number, holds: (value: number) => boolean): number {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (holds(middle)) low = middle
    else high = middle - 1
  }
  return low
}

function compileFrame(source: Json, style: Style): Template {
  if (!JSON.stringify(source).includes('"${body}"')) throw new TemplateError('a frame must hold "${body}"')
  return compile(source, frameShape, plain, style.placeOf)
}

function compileLayout(source: Json, layout: Layout, style: Style): Compiled {
  const { title, body, ...rest } = Object(source) as { title?: Json; body?: Json }
  if (!Array.isArray(body) || Object.keys(rest).length > 0) {
    throw new TemplateError('it must be an object with a "body" list and, if you wish, a "title"')
  }
  const shape: Shape = { ...layout.shape, room: 'line' }
  return {
    title: compile(title ?? { $en: layout.title.en, $zh: layout.title.zh }, shape, { ...plain, stringsOnly: true }),
    body: compile(body, shape, style.body, style.placeOf),
  }
}
