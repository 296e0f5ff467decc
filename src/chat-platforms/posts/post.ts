import { turnIfBusy } from '../../platform/turns.js'
import type { Call } from '../../protocol/hooks.js'
import { limits } from '../../protocol/limits.js'
import { type Block, type Button, type Inline, paragraphOf, type Section } from '../../protocol/rich/tree.js'
import { oneLine } from '../../protocol/rich/words.js'
import { isBlank, textOf } from './loose.js'
import { flatten, type Markup, plain } from './markup.js'
import { balanceFences, splitText } from './split.js'

/** A longer title or link is no heading, and goes into the body. */
const maxHeading = 4_000
/** Of a whole post, as JSON. Dense marks make a tree of 20 times their size, and parsing them takes far more, so past this the rest stays as typed. */
const maxTreeLength = 1_000_000

export interface PostSection extends Section {
  /** Its first heading already says what the title does, so the title is spelt out in `text` and not drawn. */
  titleHidden?: true
}

/** What a post has to show, whichever platform it was written for. Blank pieces are left out. */
export class Post {
  readonly sections: PostSection[] = []
  /** Those whom it calls outside its text. Mentions in the text carry their own calls. */
  readonly calls: Call[] = []
  /** The sender's idempotency key, where its platform has one. */
  key = ''
  /** Whether its bare links get cards. */
  cards = true
  private treeLength = 0

  /** Posts of one sender take turns with other users' work. */
  constructor(private readonly senderId = '') {
    this.frame()
  }

  /** The section that is being written. */
  get section(): PostSection {
    return this.sections.at(-1) as PostSection
  }

  /** A post can be 1 MiB, so whatever loops over its parts awaits this. */
  async pause(): Promise<void> {
    await turnIfBusy(this.senderId)
  }

  /** Starts a section. */
  frame(color?: string | null): void {
    this.sections.push({ type: 'section', ...(color && { color }), children: [] })
  }

  /** The section's title, or a heading if the section has begun. */
  title(text: string, titleLink = ''): void {
    const title = isBlank(text) ? '' : text.trim()
    const { section } = this
    if (!title && !titleLink) return
    if (section.title || section.titleLink || section.children.length > 0 || (title + titleLink).length > maxHeading) {
      const children: Inline[] = titleLink
        ? [{ type: 'link', url: titleLink, children: [title || titleLink] }]
        : [title]
      this.add([{ type: 'heading', level: 3, children }])
    } else Object.assign(section, title && { title }, titleLink && { titleLink })
  }

  add(blocks: Block[]): void {
    for (const block of blocks) this.section.children.push(block)
  }

  /** Reads a text of any length, in pieces that each fit a message. */
  async parse(value: unknown, markup: Markup = plain): Promise<Block[]> {
    const text = textOf(value)
    const { title = '', titleLink = '' } = this.section
    const head = title.length + titleLink.length
    const pieces = isBlank(text) ? [] : splitText(text, limits.textLength, limits.textLength - (head && head + 2))
    const read: Block[][] = []
    for (const piece of markup === plain ? pieces : balanceFences(pieces)) {
      await this.pause()
      read.push(this.bounded(piece, markup))
    }
    return read.flat()
  }

  private bounded(piece: string, markup: Markup): Block[] {
    if (this.treeLength > maxTreeLength) {
      // Unparsed, labelled links look like bare ones.
      this.cards = false
      return paragraphOf([piece])
    }
    const blocks = markup(piece)
    this.treeLength += JSON.stringify(blocks).length
    return blocks
  }

  async inlines(value: unknown, markup?: Markup): Promise<Inline[]> {
    return flatten(await this.parse(value, markup))
  }

  async text(value: unknown, markup?: Markup): Promise<void> {
    this.add(await this.parse(value, markup))
  }

  line(inlines: Inline[]): void {
    this.add(paragraphOf(inlines))
  }

  /** Small print. */
  note(children: Inline[]): void {
    if (children.length > 0) this.add([{ type: 'paragraph', note: true, children }])
  }

  field(label: string, value: Inline[]): void {
    if (value.length > 0 || !isBlank(label)) this.add([{ type: 'fields', fields: [{ label: label.trim(), value }] }])
  }

  /** A field written as one text: a bold label, then its value. */
  async labelled(text: string, markup: Markup): Promise<void> {
    const [, , label = '', value = text] = text.match(/^(\*{1,2})([^*\n]{1,100})\1[:：]?(.*)$/s) ?? []
    this.field(oneLine(markup(label)).replace(/[:：]\s?$/, ''), await this.inlines(value.trim(), markup))
  }

  /** Without a URL a button could do nothing here. */
  button(label: string, url: string, style?: unknown): void {
    const button: Button = { label: label.trim(), url, ...((style === 'primary' || style === 'danger') && { style }) }
    if (url) this.add([{ type: 'buttons', buttons: [button] }])
  }

  picture(url: string, alt = '', thumbnail = false): void {
    if (url) this.line([{ type: 'image', url, alt, ...(thumbnail && { thumbnail }) }])
  }

  call(call: Call | undefined): void {
    if (call) this.calls.push(call)
  }
}
