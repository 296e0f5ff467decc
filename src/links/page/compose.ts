import { getDomainWithoutSuffix } from 'tldts'
import { mainHeadings, titledElements } from '../resolvers/heading.js'
import { resolvers } from '../resolvers/index.js'
import type { Field } from '../resolvers/resolver.js'
import { type Evidence, isPlaceholder, looksLikeName, splitTitle, titleParts, weight } from './headline.js'
import type { Page } from './page.js'
import { refreshTarget } from './refresh.js'
import { cleanText, fold, garbledPlaces } from './text.js'

export interface Sourced {
  value: string
  /** The resolver that gave it. */
  source: string
}

export type Fields = Partial<Record<Field, Sourced>>

/** A card from as much of a page as has been read. */
export interface Draft {
  fields: Fields
  /** Whether the rest of the page is unlikely to hold a better title. */
  sureOfTitle: boolean
  complete: boolean
  /** Where the page sends its reader instead of showing anything. */
  refresh?: URL
}

const maxImageUrlLength = 2048
const maxCandidates = 20

/** Runs each field down the chain of resolvers. */
export function composeCard(page: Page): Draft {
  const [statedName] = candidates(page, 'siteName')
  const [description] = candidates(page, 'description')
  const [image] = candidates(page, 'image')
  const { title, siteName, sure } = chooseTitle(page, statedName)
  const fields = {
    title,
    description,
    image,
    siteName: statedName?.source === 'open-graph' ? statedName : (siteName ?? statedName),
  }
  return { fields, sureOfTitle: sure, complete: sure && !!description && !!image, refresh: refreshTarget(page, title) }
}

function* candidates(page: Page, field: Field): Generator<Sourced, void> {
  for (const resolver of resolvers) {
    for (const raw of [resolver[field]?.(page)].flat().slice(0, maxCandidates)) {
      const value = raw && usable(page, field, raw)
      if (value) yield { value, source: resolver.name }
    }
  }
}

function usable(page: Page, field: Field, raw: string): string | undefined {
  if (field === 'image') {
    const href = page.resolve(raw.replaceAll('&amp;', '&'))?.href
    return href && href.length <= maxImageUrlLength ? href : undefined
  }
  const text = cleanText(raw)
  if (field !== 'description') return garbledPlaces(text) === 0 && garbledPlaces(raw) === 0 ? text : undefined
  // Sites cut descriptions in the middle of a character, which spoils one place and not the whole.
  if (garbledPlaces(text) > 2) return undefined
  return text
    .replace(/<\/?(?:p|br|div|span|a|b|i|em|strong)(?:\s[^<>]*|\/)?>|\ufffd/gi, ' ')
    .replace(/ +/g, ' ')
    .trim()
}

/** The first title that is more than the site's name or a placeholder; failing that, the first of any kind. */
function chooseTitle(
  page: Page,
  statedName: Sourced | undefined,
): { title?: Sourced; siteName?: Sourced; sure: boolean } {
  const evidence = evidenceOn(page, statedName?.value)
  let fallback: Sourced | undefined
  for (const candidate of candidates(page, 'title')) {
    const { value, source } = candidate
    if (source === 'heading' && fallback && isHomePage(page) && mainHeadings(page).length !== 1) break
    const generic = (text: string): boolean => isPlaceholder(text) || evidence.isSiteName(text)
    if (generic(value) || titleParts(value).every((part) => generic(part.text)) || isCutShort(page, candidate)) {
      if (!/\{\{/.test(value)) fallback ??= candidate
      continue
    }
    const split = splitTitle(value, source === 'html', evidence)
    const siteName = split.siteName ? { value: split.siteName, source } : undefined
    const thin = source === 'html' && looksLikeName(split.headline) && weight(split.headline) <= 25
    const better = thin ? fullerHeading(page, value) : undefined
    const bareName = fallback && evidence.isSiteName(fallback.value) ? fallback : undefined
    return {
      title: better ?? { value: split.headline, source },
      siteName: siteName ?? bareName,
      sure: better !== undefined || (split.sure && !thin && source !== 'heading'),
    }
  }
  return { title: fallback, sure: false }
}

function evidenceOn(page: Page, statedName: string | undefined): Evidence {
  let names: string[] | undefined
  const siteNames = (): string[] => {
    const hosts = [page.url, page.resolve(page.meta('og:url'))].flatMap(
      (url) => url?.hostname.replace(/^www\./, '') ?? [],
    )
    return [
      statedName,
      statedName?.replace(/\.[a-z]{2,3}$| Inc\.?$/i, ''),
      ...hosts,
      ...hosts.map((host) => getDomainWithoutSuffix(host)),
    ]
      .map((name) => fold(name ?? '').replace(/^the/, ''))
      .filter(Boolean)
  }
  return {
    isSiteName(text) {
      names ??= siteNames()
      return names.includes(fold(text).replace(/^the/, ''))
    },
    headlines: () => [...mainHeadings(page), ...titledElements(page)].map(cleanText),
  }
}

function isHomePage(page: Page): boolean {
  const canonical = page.resolve(page.find('link[rel="canonical" i]').attr('href') ?? page.meta('og:url'))
  return (canonical ?? page.url).pathname === '/'
}

/** A title that ends in an ellipsis, where `<title>` or a heading has the rest. */
function isCutShort(page: Page, { value }: Sourced): boolean {
  const stem = /^(.{10,}?) ?(?:…|\.\.\.)$/.exec(value)?.[1]
  const continues = (text: string): boolean => text.startsWith(stem as string) && !text.startsWith(value)
  return stem !== undefined && page.texts('title, h1').map(cleanText).some(continues)
}

/** Many sites give every page one short `<title>`. A lone heading that says far more is then the headline. */
function fullerHeading(page: Page, title: string): Sourced | undefined {
  const main = mainHeadings(page).map(cleanText).filter(Boolean)
  const all = main.length > 0 ? main : titledElements(page).map(cleanText)
  const parts = titleParts(title).map((part) => fold(part.text))
  if (isHomePage(page) && main.length !== 1) return undefined
  if (all.some((text) => fold(text).includes(parts[0] as string))) return undefined
  const [value, ...others] = all.filter((text) => !looksLikeName(text) || weight(text) > 30)
  const credible =
    value && others.length === 0 && weight(value) > weight(title) && weight(value) <= 200 && garbledPlaces(value) === 0
  return credible ? { value, source: 'heading' } : undefined
}
