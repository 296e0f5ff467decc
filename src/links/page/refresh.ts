import type { Sourced } from './compose.js'
import { isPlaceholder } from './headline.js'
import type { Page } from './page.js'

const instruction = /^\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i
const maxDelaySeconds = 10

/** Where a page that is only a stepping stone leads. Articles refresh too: to reload, or for readers without scripts. */
export function refreshTarget(page: Page, title: Sourced | undefined): URL | undefined {
  const tag = page.find('meta[http-equiv="refresh" i]').first()
  const [, delay, reference] = instruction.exec(tag.attr('content') ?? '') ?? []
  if (!reference || Number(delay) > maxDelaySeconds || page.meta('og:title', 'twitter:title')) return undefined
  if (tag.parent('noscript').length > 0 && title && !isPlaceholder(title.value)) return undefined
  const target = page.resolve(reference)
  return target?.href === page.url.href && title ? undefined : target
}
