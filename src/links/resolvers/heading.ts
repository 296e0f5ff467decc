import type { Element } from 'domhandler'
import { labelOf, textOf } from '../page/element-text.js'
import type { Page } from '../page/page.js'
import { cleanText } from '../page/text.js'
import type { Resolver } from './resolver.js'

const titleTags = new Set(['h2', 'h3', 'div', 'p', 'span'])
const titleLabel = /title|headline/i
const masthead = /logo|navbar-brand|site[-_]?(?:title|name)/i
const boilerplate =
  /item|list|box|side|nav|menu|relate|recommend|widget|footer|card|modal|dialog|login|comment|sub-?title/i

/** A heading that is the site's own name: it is labelled so, or links to the home page. */
function isMasthead(heading: Element): boolean {
  const link = heading.children.find((child): child is Element => 'name' in child && child.name === 'a')
  const leadsHome = /^(?:(?:https?:)?\/\/[^/]+\/?|\/)$/.test(link?.attribs.href ?? '') || link?.attribs.rel === 'home'
  return leadsHome || masthead.test(labelOf(heading))
}

const shown = (page: Page, elements: readonly Element[]): Element[] =>
  elements.filter((element) => !page.tree.isOpen(element) && (element.parent as Element).name !== 'noscript')
const h1s = (page: Page): Element[] => shown(page, page.all('h1').slice(0, 6))

/** The page's `<h1>`s, its masthead aside. */
export const mainHeadings = (page: Page): readonly string[] => page.once(readMain)
/** Other elements that their class or id calls a title. They count for less than an `<h1>`. */
export const titledElements = (page: Page): readonly string[] => page.once(readTitled)

/** Every heading that might repeat the page's title. */
export const allHeadings = (page: Page): readonly string[] => mainHeadings(page).concat(titledElements(page))

const textsOf = (elements: Element[]): string[] => elements.map((element) => cleanText(textOf(element))).filter(Boolean)
const readMain = (page: Page): string[] => textsOf(h1s(page).filter((element) => !isMasthead(element)))

const isTitled = ({ name, attribs }: Element): boolean =>
  titleTags.has(name) && (titleLabel.test(attribs.class ?? '') || titleLabel.test(attribs.id ?? ''))

function readTitled(page: Page): string[] {
  const titled = page.tree.elements.filter(isTitled).slice(0, 12)
  return textsOf(shown(page, titled).filter((element) => !boilerplate.test(labelOf(element)) && !isMasthead(element)))
}

export const heading: Resolver = {
  name: 'heading',
  title: (page) => allHeadings(page).concat(textsOf(h1s(page))),
  siteName: (page) => textsOf(h1s(page).filter(isMasthead)).filter((name) => name.length <= 40),
}
