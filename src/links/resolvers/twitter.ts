import type { Resolver } from './resolver.js'

export const twitter: Resolver = {
  name: 'twitter',
  title: (page) => page.meta('twitter:title'),
  description: (page) => page.meta('twitter:description'),
  image: (page) => page.meta('twitter:image', 'twitter:image:src', 'twitter:image0'),
}
