import { load } from 'cheerio/slim'
import type { Page } from '../page/page.js'
import { asText, type Resolver } from './resolver.js'

/** Sites whose pages are heavy, or closed to robots, while their oEmbed endpoint answers anyone. */
const providers: [page: RegExp, endpoint: string][] = [
  [
    /^((www|m|music)\.)?youtube\.com\/(watch$|shorts\/|live\/|playlist$)|^youtu\.be\/./,
    'https://www.youtube.com/oembed',
  ],
  [/^(www\.)?vimeo\.com\/\d/, 'https://vimeo.com/api/oembed.json'],
  [/^((www|mobile)\.)?(twitter|x)\.com\/\w+\/status\/\d/, 'https://publish.twitter.com/oembed'],
  [/^open\.spotify\.com\/./, 'https://open.spotify.com/oembed'],
  [/^soundcloud\.com\/./, 'https://soundcloud.com/oembed'],
  [/^(www\.)?tiktok\.com\/@/, 'https://www.tiktok.com/oembed'],
  [/^(www\.)?flickr\.com\/photos\/|^flic\.kr\/p\//, 'https://www.flickr.com/services/oembed/'],
  [/^(www\.)?reddit\.com\/r\/\w+\/comments\//, 'https://www.reddit.com/oembed'],
  [/^(www\.)?dailymotion\.com\/video\//, 'https://www.dailymotion.com/services/oembed'],
]

/** Where a known provider describes this link. */
export function providerEndpoint(url: URL): URL | undefined {
  const place = url.host + url.pathname
  const endpoint = providers.find(([pattern]) => pattern.test(place))?.[1]
  return endpoint ? new URL(`${endpoint}?${new URLSearchParams({ format: 'json', url: url.href })}`) : undefined
}

/** The endpoint that the page itself names. */
export function discoveredEndpoint(page: Page): URL | undefined {
  return page.resolve(page.find('link[type="application/json+oembed" i]').attr('href'))
}

export const oembed: Resolver = {
  name: 'oembed',
  title: ({ oembed }) => [asText(oembed?.title), asText(oembed?.author_name)],
  // A post has no title. Its text is quoted in the markup that would embed it.
  description: ({ oembed }) =>
    asText(oembed?.description) ??
    (oembed?.html && !oembed.title ? load(String(oembed.html).slice(0, 8192))('blockquote p').text() : undefined),
  siteName: ({ oembed }) => asText(oembed?.provider_name),
  image: ({ oembed }) => [asText(oembed?.thumbnail_url), oembed?.type === 'photo' ? asText(oembed.url) : undefined],
}
