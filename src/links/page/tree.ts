import { DomHandler, type Element } from 'domhandler'
import { Parser } from 'htmlparser2'

// A page is parsed up to the first of these limits. They bound the tree's memory, and the cost of any query on it.
const treeLimits = { elements: 20_000, attributes: 100_000, textPieces: 200_000, depth: 256 }
/** What is inside these is not part of the page as it is shown. */
const inert = new Set(['svg', 'template'])
const unseen = new Set(['script', 'style', 'title', 'noscript', 'svg', 'template'])
/** Visible text is counted only to tell whether a page has next to none. */
const enoughText = 600

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}

/** A page's DOM, built by htmlparser2 as the text arrives, with an index of its elements. */
export class Tree extends DomHandler {
  /** Every element outside `<svg>` and `<template>`, in document order. */
  readonly elements: Element[] = []
  /** The contents of meta tags, by their lower-case names. */
  readonly metas = new Map<string, string[]>()
  /** The first `<link>` with each `rel`. */
  readonly links = new Map<string, Element>()
  readonly counts = { elements: 0, attributes: 0, textPieces: 0, text: 0 }
  /** Whether the head has ended. */
  inBody = false
  /** Whether parsing is over: the page has ended, or has reached a limit. */
  full = false
  private readonly byName = new Map<string, Element[]>()
  private readonly source = new Parser(this)
  private inertDepth = 0
  private unseenDepth = 0

  write(text: string): void {
    if (!this.full) this.source.write(text)
  }

  /** Closes the elements that are still open, except a `<title>`: that one is cut short, or has swallowed the page. */
  end(): void {
    this.tagStack = this.tagStack.filter((node) => 'name' in node && node.name === 'title')
    this.full = true
  }

  /** Whether the page is known not to be empty. */
  get hasText(): boolean {
    return this.counts.text >= enoughText
  }

  /** Whether a JSON-LD block or a script has only partly arrived. */
  get inScript(): boolean {
    return (this.tagStack.at(-1) as Element).name === 'script'
  }

  named(name: string): readonly Element[] {
    return this.byName.get(name) ?? []
  }

  /** Whether more of this element may be yet to arrive. */
  isOpen(element: Element): boolean {
    return this.tagStack.includes(element)
  }

  override onopentag(name: string, attribs: Record<string, string>): void {
    super.onopentag(name, attribs)
    if (++this.counts.elements >= treeLimits.elements || this.tagStack.length > treeLimits.depth) this.stop()
    if (name === 'body') this.inBody = true
    if (unseen.has(name)) this.unseenDepth++
    if (inert.has(name)) this.inertDepth++
    if (this.inertDepth > 0) return
    const element = this.tagStack.at(-1) as Element
    this.elements.push(element)
    append(this.byName, name, element)
    if (name === 'meta') this.addMeta(attribs)
    if (name === 'link') this.addLink(element)
  }

  override onclosetag(): void {
    const { name } = this.tagStack.at(-1) as Element
    if (name === 'head') this.inBody = true
    if (unseen.has(name)) this.unseenDepth--
    if (inert.has(name)) this.inertDepth--
    super.onclosetag()
  }

  override ontext(text: string): void {
    super.ontext(text)
    if (++this.counts.textPieces >= treeLimits.textPieces) this.stop()
    if (this.counts.text < enoughText && this.unseenDepth === 0) this.counts.text += text.trim().length
  }

  onattribute(): void {
    if (++this.counts.attributes >= treeLimits.attributes) this.stop()
  }

  // Comments and declarations are left out, so the count of elements also bounds the count of nodes.
  override oncomment(): void {}
  override oncommentend(): void {}
  override onprocessinginstruction(): void {}

  private addMeta({ property, name, itemprop, value, content = value }: Record<string, string | undefined>): void {
    if (!content?.trim()) return
    for (const key of [property, name, itemprop && `itemprop:${itemprop}`])
      if (key) append(this.metas, key.trim().toLowerCase(), content)
  }

  private addLink(link: Element): void {
    for (const rel of link.attribs.rel?.toLowerCase().split(/\s+/, 9) ?? [])
      if (!this.links.has(rel)) this.links.set(rel, link)
  }

  private stop(): void {
    this.full = true
    this.source.pause()
  }
}
