import t from 'tap'
import { startApp, until } from '../support/app.js'
import { answer, article, startSite } from '../support/site.js'
import { button, composer, gone, newPage, openAs, person, phone, row, shown, startBrowser, write } from './browser.js'

const browser = await startBrowser(t)
const app = await startApp(t)
const site = await startSite({ '/pasted': article({ title: 'Pasted' }), '/typed': article({ title: 'Typed' }) })
t.teardown(site.close)
const writer = await person(app, 'Writer')
const page = await openAs(
  await newPage(t, browser, { permissions: ['clipboard-read', 'clipboard-write'] }),
  app,
  writer,
)

async function openRoom(name, fields) {
  const room = await writer.room([], { name, ...fields })
  await page.goto(`${app.url}/#/rooms/${room.id}`)
  await page.getByRole('heading', { name, level: 2 }).waitFor()
  return room
}

async function paste(text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text)
  await composer(page).press('ControlOrMeta+v')
}

t.test('a card shows the page and its real host, and opens it with no opener or referrer', async (t) => {
  await openRoom('Cards')
  await write(page, `See ${site.url}/fast and again ${site.url}/fast`)
  const card = row(page, 'See').locator('.link-card')
  t.equal(await card.textContent(), `A fast pageAbout A fast page127.0.0.1:${site.port}`)
  await page.waitForFunction(() => document.querySelector('.link-card img').naturalWidth > 0)
  const [tab] = await Promise.all([page.context().waitForEvent('page'), card.click()])
  await tab.waitForURL(`${site.url}/fast`)
  t.same(await tab.evaluate(() => [globalThis.opener, document.referrer]), [null, ''])
  await tab.close()

  await button(page, 'Links').click()
  await shown(t, page.locator('.panel .link-card').first())
  await card.hover()
  await button(page, 'Remove card').click()
  await button(page.getByRole('dialog'), 'Remove').click()
  await gone(t, card)
})

t.test('a card shows its length, date, author and icon, and its sender can refresh it', async (t) => {
  await openRoom('Films')
  const facts = `<meta name=author content=Ann><meta name=date content=2024-05-01><meta property=video:duration content=245>
    <link rel=icon href=/cover.jpg>`
  site.routes['/film'] = facts + article({ title: 'First cut' })
  await write(page, `Watch ${site.url}/film`)
  const card = row(page, 'Watch').locator('.link-card')
  await shown(t, card.getByText('First cut', { exact: true }))
  t.same(await card.locator('.card-byline bdi').allTextContents(), ['4:05', 'May 1, 2024', 'Ann'])
  await page.waitForFunction(() => document.querySelector('.card-host img').naturalWidth > 0)
  site.routes['/film'] = article({ title: 'Final cut' })
  await card.hover()
  await button(page, 'Refresh card').click()
  await shown(t, card.getByText('Final cut', { exact: true }))
})

t.test('on a phone, a card has room for its whole byline', async (t) => {
  await openRoom('Phones')
  const size = page.viewportSize()
  await page.setViewportSize(phone.viewport)
  t.teardown(() => page.setViewportSize(size))
  const facts = '<meta name=author content="Ann Lee"><meta name=date content=2024-05-01>'
  site.routes['/story'] = facts + article({ title: 'Rain returns to the valley after ninety dry days of summer' })
  await write(page, `Read ${site.url}/story`)
  const byline = row(page, 'Read').locator('.card-byline')
  await byline.waitFor()
  const overflow = await byline.evaluate((line) => {
    const card = line.closest('.card')
    return [line.scrollWidth - line.clientWidth, card.scrollHeight - card.clientHeight]
  })
  t.same(overflow, [0, 0])
})

t.test("users' text and pages' titles stay text", async (t) => {
  const markup = '<img src=x onerror=alert(1)>'
  await openRoom(markup)
  site.routes['/markup'] = article({ title: 'The &lt;dialog&gt; element &amp; you', image: null })
  await write(page, `${markup} ${site.url}/markup`)
  await shown(t, row(page, markup).getByText('The <dialog> element & you', { exact: true }))
  t.equal(await page.locator('img[src=x], dialog').count(), 0)
})

t.test('the composer shows the card of a finished link, and lets one drop it', async (t) => {
  const room = await openRoom('Composing')
  const cards = page.locator('.composer .card-frame')
  await Promise.all([page.waitForResponse('**/api/links'), composer(page).fill(`${site.url}/ty`)])
  await composer(page).pressSequentially('ped ')
  await shown(t, cards.getByText('Typed', { exact: true }))
  t.equal(site.hits('/ty'), 0, 'half a link is not fetched')
  await paste(`${site.url}/pasted`)
  await shown(t, cards.getByText('Pasted', { exact: true }))
  await button(cards.first(), 'Remove card').click()
  await composer(page).press('Enter')
  await shown(t, row(page, 'typed').getByText('Pasted', { exact: true }))
  await gone(t, cards)
  const { messages } = await writer.get(`/api/rooms/${room.id}/messages`)
  t.same(
    messages[0].links.map(({ status }) => status),
    ['skipped', 'ready'],
  )
})

t.test('where previews are off, nothing is fetched', async (t) => {
  await openRoom('Quiet', { previews: false })
  const asked = []
  page.on('request', (request) => /api\/(links|previews)/.test(request.url()) && asked.push(request.url()))
  await paste(`${site.url}/secret `)
  await composer(page).pressSequentially('here', { delay: 100 })
  await composer(page).press('Enter')
  await shown(t, row(page, 'secret').getByRole('link', { name: `${site.url}/secret` }))
  t.same([asked, site.hits('/secret'), await page.locator('.link-card').count()], [[], 0, 0])
})

t.test('a late card moves nothing, and a link that timed out says so', async (t) => {
  const room = await openRoom('Late')
  let release
  site.routes['/held'] = (request, response) => {
    release = () => answer(article({ title: 'At last' }))(request, response)
  }
  await write(page, `${site.url}/held ${site.url}/hung`)
  await shown(t, page.locator('.message.sending'))
  await shown(t, row(page, 'held').getByRole('progressbar').first())
  await writer.send(room, 'Below it')
  const places = async () => [await row(page, 'held').boundingBox(), await row(page, 'Below it').boundingBox()]
  await row(page, 'Below it').waitFor()
  const before = await places()
  ;(await until(() => release))()
  await shown(t, page.getByText('At last', { exact: true }))
  await shown(t, page.getByText('This site may be unreachable'))
  t.same(await places(), before)
})

t.test("a link to a message is loaded with the reader's own rights", async (t) => {
  const stranger = await app.user('Stranger')
  const hidden = await stranger.send(await stranger.room(), 'Not for the writer')
  const visible = await writer.send(await writer.room([], { name: 'Source' }), 'Worth quoting')
  await openRoom('Quoting')
  await write(page, [hidden, visible].map(({ roomId, id }) => `${app.url}/#/rooms/${roomId}/${id}`).join(' '))
  await shown(t, page.getByText('This message is not available to you.'))
  await page.locator('.card', { hasText: 'Worth quoting' }).click()
  await shown(t, page.locator('.linked', { hasText: 'Worth quoting' }))
})
