import { getDomainWithoutSuffix } from 'tldts'
import { mainHeadings, titledElements } from '../resolvers/heading.js'
import { candidates, type Sourced } from './candidates.js'
import { type Evidence, splitTitle } from './headline.js'
import type { Page } from './page.js'
import { cleanText, fold, garbledPlaces } from './text.js'
import { isPlaceholder, looksLikeName, siteWord, titleParts, weight } from './title-parts.js'

export interface Choice {
  title?: Sourced
  /** The site's name, where the title held it. */
  siteName?: Sourced
  /** Whether the rest of the page is unlikely to hold a better title. */
  sure: boolean
}

const greeting = /^(?:welcome\b|欢迎|歡迎)/i

/** The first title that is more than the site's name or a placeholder; failing that, the first of any kind. */
export function chooseTitle(page: Page, statedName: string | undefined): Choice {
  const evidence = evidenceOn(page, statedName)
  const isGeneric = ({ text }: { text: string }): boolean => isPlaceholder(text) || evidence.isSiteName(text)
  let fallback: Sourced | undefined
  for (const candidate of candidates(page, 'title')) {
    const { value, source } = candidate
    if (isGeneric({ text: value }) || titleParts(value).every(isGeneric) || isCutShort(page, value)) {
      fallback ??= candidate
      continue
    }
    if (source === 'heading' && fallback && !outranksSiteName(page, value)) continue
    const split = splitTitle(value, source === 'html', evidence)
    const bareName = fallback && evidence.isSiteName(fallback.value) ? fallback : undefined
    const siteName = split.siteName
      ? { value: split.siteName, source }
      : (bareName ?? nameInTitleElement(page, split.headline, evidence))
    const thin = source === 'html' && split.headline === value && looksLikeName(value) && weight(value) <= 25
    const fuller = thin ? fullerHeading(page, value) : undefined
    const title = fuller ?? { value: split.headline, source }
    const displaced = fuller && siteWord.test(value) ? candidate : undefined
    return { title, siteName: siteName ?? displaced, sure: split.sure && !thin && source !== 'heading' }
  }
  return { title: fallback, sure: false }
}

function evidenceOn(page: Page, statedName = ''): Evidence {
  const hosts = [page.url, page.resolve(page.meta('og:url'))].flatMap(
    (url) => url?.hostname.replace(/^www\./, '') ?? [],
  )
  const key = (name: string | null): string => fold(name ?? '').replace(/^the/, '')
  const written = [statedName, statedName.replace(/\.[a-z]{2,3}$| Inc\.?$/i, '')]
  const names = [...written, ...hosts, ...hosts.map((host) => getDomainWithoutSuffix(host))].map(key).filter(Boolean)
  return {
    isSiteName: (text) => text.length < 100 && names.includes(key(text)),
    isHomePage: () => isHomePage(page),
    headings: () => [...mainHeadings(page), ...titledElements(page)].map(cleanText).filter(Boolean),
  }
}

/** The site's name, where `<title>` adds it to a headline that another source gave. */
function nameInTitleElement(page: Page, headline: string, evidence: Evidence): Sourced | undefined {
  if (page.meta('og:site_name')) return undefined
  const title = cleanText(page.texts('title')[0] ?? '')
  if (title === headline || garbledPlaces(title) > 0) return undefined
  const { siteName } = splitTitle(title, true, { ...evidence, headings: () => [headline] })
  return siteName ? { value: siteName, source: 'html' } : undefined
}

function isHomePage(page: Page): boolean {
  const canonical = page.resolve(page.link('canonical') ?? page.meta('og:url'))
  return (canonical ?? page.url).pathname === '/'
}

/** The site's name is the right title for its home page, whose headings belong to the stories on it. */
function outranksSiteName(page: Page, heading: string): boolean {
  const main = mainHeadings(page).map(cleanText)
  if (isHomePage(page)) return main.length === 1 && main[0] === heading && weight(heading) >= 12
  if (main.includes(heading)) return true
  const sentences = titledElements(page)
    .map(cleanText)
    .filter((text) => !looksLikeName(text))
  return sentences.length > 0 && sentences.every((text) => text === heading)
}

/** A title that ends in an ellipsis, where `<title>` or a heading has the rest. */
function isCutShort(page: Page, title: string): boolean {
  const stem = title.replace(/ ?(?:…|\.\.\.)$/, '')
  const continues = (text: string): boolean => text.startsWith(stem) && !text.startsWith(title)
  return stem !== title && stem.length >= 10 && page.texts('title, h1').map(cleanText).some(continues)
}

/**
 * Many sites give every page one short `<title>`. A lone heading that says far more is then the headline, as is any
 * lone `<h1>` under what is plainly a site's name.
 */
function fullerHeading(page: Page, title: string): Sourced | undefined {
  const main = mainHeadings(page).map(cleanText).filter(Boolean)
  const headings = main.length > 0 ? main : titledElements(page).map(cleanText)
  const subject = fold(titleParts(title)[0]?.text ?? title)
  if (headings.some((text) => fold(text).includes(subject))) return undefined
  const least = main.length === 1 && siteWord.test(title) ? 0 : Math.max(25, weight(title) + 1)
  const [value, rival] = headings.filter(
    (text) => weight(text) >= least && !isPlaceholder(text) && !greeting.test(text),
  )
  const credible =
    value && !rival && weight(value) <= 200 && garbledPlaces(value) === 0 && outranksSiteName(page, value)
  return credible ? { value, source: 'heading' } : undefined
}
