import type { Facts, Field, Found, Resolver } from '../resolvers/resolver.js'
import type { Page } from './page.js'
import { cleanValue } from './values.js'

export interface Sourced {
  value: string
  /** The resolver that gave it. */
  source: string
  /** For a picture: what to try, in turn, if `value` cannot be shown. */
  fallbacks?: string[]
}

export type Fields = Partial<Record<Field, Sourced>>

const maxPerResolver = 10
const maxPictures = 4

/** The usable values of one field, in the chain's order. A resolver runs only when its turn is reached. */
export function* candidates(page: Page, field: Field): Generator<Sourced, void> {
  for (const resolver of page.resolvers) {
    const found = ask(resolver, field, page)
    if (found) yield* usable(field, found, resolver.name, page.base)
  }
}

/** The first picture, with the next few as its fallbacks. */
export function pictureOf(found: Iterable<Sourced>): Sourced | undefined {
  let first: Sourced | undefined
  const urls = new Set<string>()
  for (const each of found) {
    first ??= each
    if (urls.add(each.value).size === maxPictures) break
  }
  return first && { value: first.value, source: first.source, fallbacks: [...urls].slice(1) }
}

/** The card that these facts about `url` give. */
export function fieldsOf(facts: Facts, source: string, url: URL): Fields {
  const fields: Fields = {}
  for (const field of Object.keys(facts) as Field[]) {
    const found = usable(field, facts[field], source, url.href)
    fields[field] = field === 'image' || field === 'icon' ? pictureOf(found) : (found.next().value ?? undefined)
  }
  return fields
}

/** A resolver that throws on a page finds nothing there, and the others still run. */
function ask(resolver: Resolver, field: Field, page: Page): Found {
  try {
    return resolver[field]?.(page)
  } catch {
    return undefined
  }
}

function* usable(field: Field, found: Found, source: string, base: string): Generator<Sourced, void> {
  let tried = 0
  for (const raw of Array.isArray(found) ? found : [found]) {
    if (!raw || (typeof raw !== 'string' && typeof raw !== 'number')) continue
    const value = cleanValue(field, raw, base)
    if (value) yield { value, source }
    if (++tried === maxPerResolver) return
  }
}
