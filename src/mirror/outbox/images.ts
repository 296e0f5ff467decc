import { LRUCache } from 'lru-cache'
import pTimeout from 'p-timeout'
import type { Link } from '../../protocol/links.js'
import type { Context } from '../context.js'
import type { Target } from '../destination.js'

/** A card goes without the images that take longer than this. */
const waitMs = 2_000

/** Image keys by app and path, since each upload counts against the app's quota. */
const uploaded = new LRUCache<string, string>({ max: 2_000 })

/** The platform's keys for the images of these links' cards, by path. Empty where it takes no uploads. */
export async function uploadImages(context: Context, target: Target, links: Link[]): Promise<Map<string, string>> {
  const keys = new Map<string, string>()
  const upload = context.adapters[target.kind].cards?.upload
  if (!upload || !target.url) return keys
  const paths = new Set(links.flatMap(({ preview }) => preview?.image ?? []))
  const uploads = Array.from(paths, async (path) => {
    const name = `${target.robot} ${path}`
    const picture = uploaded.has(name) ? undefined : await context.links.thumbnail(path)
    const key = picture ? await upload(target, picture) : uploaded.get(name)
    if (!key) return
    uploaded.set(name, key)
    keys.set(path, key)
  })
  await pTimeout(Promise.allSettled(uploads), { milliseconds: waitMs, message: false })
  return keys
}
