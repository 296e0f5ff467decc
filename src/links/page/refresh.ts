import type { Element } from 'domhandler'
import type { Sourced } from './candidates.js'
import type { Page } from './page.js'
import { isPlaceholder } from './title-parts.js'

const instruction = /^\s*(\d+)(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i
const maxDelaySeconds = 10

const mayRefresh = ({ name, attribs }: Element): boolean =>
  name === 'noscript' || /refresh/i.test(attribs['http-equiv'] ?? '')

/** Where a page that is only a stepping stone leads. Articles refresh too: to reload, or for readers without scripts. */
export function refreshTarget(page: Page, title: Sourced | undefined): URL | undefined {
  if (!page.all('meta', 'noscript').some(mayRefresh)) return undefined
  const tag = page.find('meta[http-equiv="refresh" i]').first()
  const [, delay, reference] = instruction.exec(tag.attr('content')?.trim().replace(/\s+/g, ' ') ?? '') ?? []
  if (!reference || Number(delay) > maxDelaySeconds || page.meta('og:title', 'twitter:title')) return undefined
  if (tag.parent('noscript').length > 0 && title && !isPlaceholder(title.value)) return undefined
  const target = page.resolve(reference)
  return target?.href === page.url.href && title ? undefined : target
}
