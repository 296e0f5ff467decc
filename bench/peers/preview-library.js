// A preview library behind a bare HTTP route with the shape of POST /api/previews. LIBRARY names it.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { decodeBuffer } from 'encoding-sniffer'

/** metascraper does not fetch, and open-graph-scraper does not fetch from loopback. Both get correctly decoded text. */
async function download(url) {
  const response = await fetch(url)
  return decodeBuffer(Buffer.from(await response.arrayBuffer()), {
    transportLayerEncodingLabel: response.headers.get('content-type').split('charset=')[1],
    defaultEncoding: 'utf-8',
    maxBytes: 4096,
  })
}

const libraries = {
  async 'unfurl.js'() {
    const { unfurl } = await import('unfurl.js')
    return async (url) => {
      // Its oEmbed step would contact the saved pages' real sites.
      const { open_graph: graph, twitter_card: card, ...page } = await unfurl(url, { oembed: false })
      return {
        title: graph?.title ?? card?.title ?? page.title,
        description: graph?.description ?? card?.description ?? page.description,
        image: graph?.images?.[0]?.url ?? card?.images?.[0]?.url,
      }
    }
  },
  async 'open-graph-scraper'() {
    const { default: scrape } = await import('open-graph-scraper')
    return async (url) => {
      const { result } = await scrape({ html: await download(url) })
      return {
        title: result.ogTitle ?? result.twitterTitle,
        description: result.ogDescription ?? result.twitterDescription,
        image: result.ogImage?.[0]?.url ?? result.twitterImage?.[0]?.url,
      }
    }
  },
  async metascraper() {
    const load = async (name) => (await import(name)).default
    const rules = await Promise.all(
      ['title', 'description', 'image', 'publisher'].map((rule) => load(`metascraper-${rule}`)),
    )
    const scrape = (await load('metascraper'))(rules.map((rule) => rule()))
    return async (url) => scrape({ url, html: await download(url), validateUrl: false })
  },
}

const previewOf = await libraries[process.env.LIBRARY]()
const server = createServer(async (request, response) => {
  const preview = await previewOf((await json(request)).url).catch(() => null)
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ preview }))
})
server.listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`))
