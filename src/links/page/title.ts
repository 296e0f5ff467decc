import { mainHeadings, titledElements } from '../resolvers/heading.js'
import { candidates, type Sourced } from './candidates.js'
import { isGeneric, isSlogan, leadsWithName } from './generic-title.js'
import { splitTitle } from './headline.js'
import { identityOf } from './identity.js'
import type { Page } from './page.js'
import { headingBacksTitle, isUnsupported } from './stray-title.js'
import { fold, garbledPlaces, weight } from './text.js'
import { isPlaceholder, looksLikeName, siteWord, titleParts } from './title-parts.js'

export interface Choice {
  title?: Sourced
  /** The site's name, where the title held it. */
  siteName?: Sourced
  /** Whether the rest of the page is unlikely to hold a better title. */
  sure: boolean
  /** Whether the title is only the site's name, its slogan or a placeholder. */
  generic?: boolean
}

const greeting = /^(?:welcome\b|欢迎|歡迎)/i

/** The first title that says something about this page; failing that, the first of any kind, marked as generic. */
export function chooseTitle(page: Page): Choice {
  const { site } = page
  const identity = identityOf(page)
  let generic: Sourced | undefined
  let trustsHeadings = !identity.isHome
  for (const found of candidates(page, 'title')) {
    const { source } = found
    if (page.custom.some(({ name }) => name === source)) return { title: found, sure: true }
    if (source === 'heading' && generic && !(trustsHeadings && isLoneHeading(page, found.value))) continue
    const value = site?.suffix && !identity.isHome ? found.value.replace(site.suffix, '').trim() : found.value
    const isWall = !identity.isHome && site?.walls?.test(found.value)
    if (value && !isWall && source === site?.name) return { title: { value, source }, sure: true }
    if (isCutShort(page, value)) continue
    // Many sites copy `<title>`, with their name in it, into their tags.
    const branded = source === 'html' ? value === found.value : !site && value === page.title
    const split = splitTitle(page, value, branded)
    const isName = isGeneric(page, value, source)
    if (isWall || isName || isSlogan(page, value, split, source)) {
      generic ??= found
      // The headings of a wall or of a site's front door are slogans too.
      if (isWall || (source === 'html' && (!isName || identity.claimsHome))) trustsHeadings = false
      continue
    }
    const unsupported = isUnsupported(page, split.headline, source)
    if (unsupported && headingBacksTitle(page)) continue
    const awaitsHeading = unsupported && mainHeadings(page).length === 0
    const thin = source === 'html' && !site && split.headline === value && looksLikeName(value) && weight(value) <= 25
    const fuller = thin && !identity.isHome ? fullerHeading(page, value) : undefined
    const name = split.siteName ?? (fuller && siteWord.test(value) ? value : nameInTitleElement(page, split.headline))
    const mayChange = split.siteName
      ? titleParts(split.headline).length > 1 || value.startsWith(split.siteName)
      : source === 'html' || (branded && titleParts(value).length > 1)
    // Whether such a title is a slogan depends on whether the page turns out to be empty.
    const mayBeSlogan =
      !identity.isHome && !identity.claimsDeepLink && page.tree.counts.text < 200 && leadsWithName(page, value, split)
    return {
      title: fuller ?? { value: split.headline, source },
      siteName: name ? { value: name, source: 'html' } : undefined,
      sure:
        !thin &&
        !mayBeSlogan &&
        !awaitsHeading &&
        source !== 'heading' &&
        (split.confirmed || !(mayChange || identity.claimsHome)),
    }
  }
  return { title: generic, sure: false, generic: true }
}

/** The site's name, where `<title>` adds it to a headline that another source gave, or holds nothing else. */
function nameInTitleElement(page: Page, headline: string): string | undefined {
  if (page.meta('og:site_name')) return undefined
  const { title } = page
  if (identityOf(page).isSiteName(title)) return title
  const last = title.startsWith(headline) && titleParts(title).findLast(({ start }) => start > headline.length)
  return last && looksLikeName(last.text) && garbledPlaces(last.text) === 0 ? last.text : undefined
}

/** Whether a heading can stand for the page: an `<h1>`, or the only other title on it that is more than a label. */
function isLoneHeading(page: Page, heading: string): boolean {
  if (greeting.test(heading)) return false
  const sentences = (): string[] => titledElements(page).filter((text) => !looksLikeName(text))
  return (
    mainHeadings(page).includes(heading) || (sentences().length > 0 && sentences().every((text) => text === heading))
  )
}

/** A title that ends in an ellipsis, where `<title>` or a heading has the rest. */
function isCutShort(page: Page, title: string): boolean {
  const stem = title.replace(/ ?(?:…|\.\.\.)$/, '')
  const continues = (text: string): boolean =>
    text.startsWith(stem) && !text.startsWith(title) && !/(?:…|\.\.\.)$/.test(text)
  return stem !== title && stem.length >= 10 && [page.title, ...mainHeadings(page)].some(continues)
}

/**
 * Many sites give every page one short `<title>`. A lone heading that says far more is then the headline, as is any
 * lone `<h1>` under what is plainly a site's name.
 */
function fullerHeading(page: Page, title: string): Sourced | undefined {
  const main = mainHeadings(page)
  const headings = main.length > 0 ? main : titledElements(page)
  const subject = fold(titleParts(title)[0]?.text ?? title)
  if (headings.some((text) => fold(text).includes(subject))) return undefined
  const least = main.length === 1 && siteWord.test(title) ? 0 : Math.max(25, weight(title) + 1)
  const [value, rival] = headings.filter((text) => weight(text) >= least && !isPlaceholder(text))
  const credible = value && !rival && weight(value) <= 200 && garbledPlaces(value) === 0 && isLoneHeading(page, value)
  return credible ? { value, source: 'heading' } : undefined
}
