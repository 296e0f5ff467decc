// A layout may give every page the site's Open Graph tags, and JSON-LD may describe a product or a video that is only
// on the page. Such a title is known by its having nothing in common with `<title>`, while the heading agrees with that.
import { mainHeadings } from '../resolvers/heading.js'
import { isWork } from './generic-title.js'
import { identityOf } from './identity.js'
import type { Page } from './page.js'
import { fold } from './text.js'

/** Whether any word of `text`, or pair of Chinese characters, is in `other`. */
export function sharesWords(text: string, other: string): boolean {
  const folded = fold(other)
  const words = text.toLowerCase().match(/\p{sc=Han}{2}|\p{L}{4,}/gu) ?? []
  return folded.includes(fold(text)) || words.some((word) => folded.includes(word))
}

/** Whether a title from a page's tags has nothing to show that it was written for this page. */
export function isUnsupported(page: Page, headline: string, source: string): boolean {
  const identity = identityOf(page)
  const isLayouts = /^(?:open-graph|twitter)$/.test(source) && !identity.claimsDeepLink && !isWork(page)
  if (identity.isHome || page.site || !(isLayouts || source === 'json-ld')) return false
  return page.title !== '' && !sharesWords(headline, page.title) && !identity.isInPath(headline)
}

/** Whether the page's only heading is how its `<title>` starts. */
export function headingBacksTitle(page: Page): boolean {
  const [heading, another] = mainHeadings(page)
  return (
    !!heading && !another && !identityOf(page).isBrand(heading) && fold(page.title).startsWith(fold(heading) || '-')
  )
}
