// A small web site on loopback, for the tests and the demo.
import { once } from 'node:events'
import { createServer } from 'node:http'

/** A page with Open Graph tags. The values are HTML. */
export function article({ title, description = `About ${title}`, image = '/cover.png', siteName = 'Sample Site' }) {
  const tags = Object.entries({ title, description, image, site_name: siteName })
    .filter(([, value]) => value)
    .map(([name, value]) => `<meta property="og:${name}" content="${value}">`)
  return `<!doctype html><html><head><meta charset="utf-8"><title>${title}</title>${tags.join('')}</head>
<body><h1>${title}</h1></body></html>`
}

const wechat = `<!-- <head></head> --><!doctype html><html><head><meta charset="utf-8"><title></title></head><body>
<h2 class="rich_media_title" id="activity-name"> 春天的第一场雨 </h2><div id="js_content">正文</div>
<script>var nickname = "城市笔记"; var msg_title = '春天的第一场雨'.html(false);
var msg_desc = htmlDecode("雨后的街道\\x26amp;花园"); var msg_cdn_url = "/cover.jpg";</script></body></html>`

/** A route that answers with `body`. */
export function answer(body, headers = {}, status = 200) {
  return (_request, response) => response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body)
}

/** A real image of one colour. */
export async function picture(format, width = 1200, height = 630) {
  const { default: sharp } = await import('sharp')
  return sharp({ create: { width, height, channels: 3, background: '#3370ff' } })
    .toFormat(format)
    .toBuffer()
}

const image = (format) => async (request, response) =>
  answer(await picture(format), { 'content-type': `image/${format}` })(request, response)

const builtIn = {
  '/fast': (request, response, query) =>
    answer(article({ title: query.get('title') ?? 'A fast page' }))(request, response),
  '/slow': (request, response, query) => {
    const send = answer(article({ title: query.get('title') ?? 'A slow page' }))
    const timer = setTimeout(send, Number(query.get('ms') ?? 1000), request, response)
    response.on('close', () => clearTimeout(timer))
  },
  '/hung': () => {},
  '/broken': answer('<title>Internal Server Error</title>', {}, 500),
  '/untitled': answer('<p>Nothing to call this page by.</p>'),
  '/redirect': (_request, response, query) => response.writeHead(302, { location: query.get('to') ?? '/fast' }).end(),
  '/wechat': answer(wechat),
  '/cover.png': image('png'),
  '/cover.jpg': image('jpeg'),
}

/**
 * Serves `/fast?title=`, `/slow?ms=&title=`, `/hung`, `/broken`, `/untitled`, `/redirect?to=`, `/wechat`, `/cover.png`
 * and `/cover.jpg`. `routes` adds paths, each with HTML or a `(request, response, query)` handler; so does
 * `site.routes` later. `site.requests` lists what was asked for, and `site.hits(path)` counts it.
 */
export async function startSite(routes = {}, host = '127.0.0.1') {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url)
    site.requests.push({ path: pathname, url: request.url, headers: request.headers })
    const route = site.routes[pathname] ?? answer('<title>Not Found</title>', {}, 404)
    const handle = typeof route === 'function' ? route : answer(route)
    handle(request, response, searchParams)
  })
  await once(server.listen(0, host), 'listening')
  const { port } = server.address()
  const site = {
    url: `http://${host}:${port}`,
    port,
    server,
    routes: { ...builtIn, ...routes },
    requests: [],
    hits: (path) => site.requests.filter((request) => request.path === path).length,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  }
  return site
}
