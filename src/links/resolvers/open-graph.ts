import type { Resolver } from './resolver.js'

export const openGraph: Resolver = {
  name: 'open-graph',
  title: (page) => page.meta('og:title'),
  description: (page) => page.meta('og:description'),
  siteName: (page) => page.meta('og:site_name'),
  image: (page) => [page.meta('og:image'), page.meta('og:image:secure_url'), page.meta('og:image:url')],
}
