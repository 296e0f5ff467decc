import type { Field } from '../resolvers/resolver.js'
import { candidates, type Fields, pictureOf, type Sourced } from './candidates.js'
import { chooseDescription } from './description.js'
import { identityOf } from './identity.js'
import type { Page } from './page.js'
import { refreshTarget } from './refresh.js'
import { chooseTitle } from './title.js'

/** A card from as much of a page as has been read. */
export interface Draft {
  page: Page
  fields: Fields
  /** Whether the rest of the page is unlikely to hold a better title. */
  sureOfTitle: boolean
  /** Whether the title is only the site's name, its slogan or a placeholder. */
  generic: boolean
  /** Where the page sends its reader instead of showing anything. */
  refresh?: URL
}

// A page keeps these, so that asking what it lacks and then composing its card runs each rule once.
const readDescription = (page: Page): Sourced | undefined => chooseDescription(page, page.once(chooseTitle))
const readImage = (page: Page): Sourced | undefined => pictureOf(candidates(page, 'image'))

/** Runs each field down the chain of resolvers. */
export function composeCard(page: Page): Draft {
  const identity = identityOf(page)
  const { statedName } = identity
  const { title, siteName: nameInTitle, sure, generic = false } = page.once(chooseTitle)
  const first = (field: Field, accepts = (_value: string): boolean => true): Sourced | undefined => {
    for (const found of candidates(page, field)) if (accepts(found.value)) return found
    return undefined
  }
  // The later resolvers often give the publisher's legal name, or an app's.
  const isWeak = !statedName || ['json-ld', 'html', 'heading'].includes(statedName.source)
  const knownName = page.site && { value: page.site.name, source: page.site.name }
  // Forum and blog software signs pages with its own name.
  const software = page.meta('generator')?.trim().split(' ', 1)[0]
  const isPerson = (name: string): boolean =>
    !identity.isBrand(name.replace(/ Team$/, '')) && name.split(' ', 1)[0] !== software
  const fields = {
    title,
    description: page.once(readDescription),
    siteName: isWeak ? (knownName ?? nameInTitle ?? statedName) : statedName,
    image: page.once(readImage),
    icon: pictureOf(candidates(page, 'icon')),
    author: identity.isHome ? undefined : first('author', isPerson),
    publishedAt: identity.isHome ? undefined : first('publishedAt'),
    durationSeconds: first('durationSeconds'),
  }
  return { page, fields, sureOfTitle: sure, generic, refresh: refreshTarget(page, title) }
}

/** The first thing that the rest of the page must still be read for. A custom resolver may ask for any part of it. */
export function missingFrom(page: Page): Field | undefined {
  const { site, custom } = page
  const { title, sure } = page.once(chooseTitle)
  const isSettled = (field: Field, found?: Sourced): boolean => (site?.[field] ? found?.source === site.name : !!found)
  if (refreshTarget(page, title)) return undefined
  if (!sure || custom.length > 0 || !isSettled('title', title)) return 'title'
  if (!isSettled('description', page.once(readDescription))) return 'description'
  return isSettled('image', page.once(readImage)) ? undefined : 'image'
}
