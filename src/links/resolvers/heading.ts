import type { Page } from '../page/page.js'
import type { Resolver } from './resolver.js'

/** The page's `<h1>`s, less the permalinks, edit buttons and badges inside them. */
export function mainHeadings(page: Page): string[] {
  page.find('h1').find('script, style, svg, button, [aria-hidden="true"], .headerlink, .mw-editsection').remove()
  page.find('h1').find('br').replaceWith(' ')
  return page.texts('h1')
}

/** Elements that their class or id calls a title. Side bars have these too, so they count for less than an `<h1>`. */
export function titledElements(page: Page): string[] {
  return page.texts(':root:is(h2, h3, div, p, span)')
}

export const heading: Resolver = {
  name: 'heading',
  title: (page) => [...mainHeadings(page), ...titledElements(page)],
}
