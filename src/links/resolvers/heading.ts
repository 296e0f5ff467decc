import type { Element } from 'domhandler'
import { DomUtils } from 'htmlparser2'
import type { Page } from '../page/page.js'
import type { Resolver } from './resolver.js'

const masthead = /logo|navbar-brand|site[-_]?(?:title|name)/i
const furniture =
  /item|list|box|side|nav|menu|relate|recommend|widget|footer|card|modal|dialog|login|comment|sub-?title/i
const decoration = /headerlink|editsection|anchor-link|badge/

const labelOf = ({ attribs }: Element): string => `${attribs.class ?? ''} ${attribs.id ?? ''}`

/** A heading's words, less the permalinks, buttons and badges inside it. */
function wordsOf(element: Element): string {
  if (element.name === 'br') return ' '
  if (/^(script|style|svg|button)$/.test(element.name) || element.attribs['aria-hidden'] === 'true') return ''
  const words = (child: Element): string => (decoration.test(labelOf(child)) ? '' : wordsOf(child))
  return element.children.map((child) => (DomUtils.isTag(child) ? words(child) : DomUtils.textContent(child))).join('')
}

/** A heading that is the site's own name: it is labelled so, or links to the home page. */
function isMasthead(heading: Element): boolean {
  const link = DomUtils.findOne(({ name }) => name === 'a', heading.children)
  const leadsHome = /^(?:(?:https?:)?\/\/[^/]+\/?|\/)$/.test(link?.attribs.href ?? '') || link?.attribs.rel === 'home'
  return leadsHome || masthead.test(labelOf(heading))
}

/** The page's `<h1>`s, its masthead aside. */
export const mainHeadings = (page: Page): readonly string[] => page.once(readMain)
/** Other elements that their class or id calls a title. They count for less than an `<h1>`. */
export const titledElements = (page: Page): readonly string[] => page.once(readTitled)

function readMain(page: Page): string[] {
  return page
    .all('h1')
    .filter((element) => !isMasthead(element))
    .map(wordsOf)
}

function readTitled(page: Page): string[] {
  return page
    .all('h2', 'h3', 'div', 'p', 'span')
    .filter((element) => !furniture.test(labelOf(element)) && !isMasthead(element))
    .map(wordsOf)
}

export const heading: Resolver = {
  name: 'heading',
  title: (page) => [...mainHeadings(page), ...titledElements(page), ...page.all('h1').map(wordsOf)],
  siteName: (page) =>
    page
      .all('h1')
      .filter(isMasthead)
      .map(wordsOf)
      .filter((name) => name.trim().length <= 40),
}
