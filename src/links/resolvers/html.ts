import type { Resolver } from './resolver.js'

/** `<title>` and the plain meta tags. */
export const html: Resolver = {
  name: 'html',
  title: (page) => [
    ...page.texts('title').slice(0, 2),
    page.meta('articletitle', 'title', 'dc.title', 'citation_title'),
  ],
  description: (page) => [
    page.meta('description'),
    page.meta('itemprop:description', 'dc.description', 'dcterms.description', 'sailthru.description'),
  ],
  siteName: (page) => page.meta('sitename', 'application-name', 'apple-mobile-web-app-title'),
  image: (page) => [
    page.link('image_src'),
    page.meta('itemprop:image', 'itemprop:thumbnailurl', 'image', 'thumbnail', 'sailthru.image.full'),
  ],
}
