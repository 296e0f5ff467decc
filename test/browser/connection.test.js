import t from 'tap'
import { freshSettings } from '../support/app.js'
import { startServer } from '../support/process.js'
import { act, button, composer, gone, newPage, openAs, person, row, shown, startBrowser, write } from './browser.js'

const browser = await startBrowser(t)
let server = await startServer(await freshSettings(t))
t.teardown(() => server.kill())
const writer = await person(server, 'Writer')
const reader = await person(server, 'Reader')
const room = await reader.room([writer])
const path = `/rooms/${room.id}`
const page = await openAs(await newPage(t, browser), server, writer, path)
const texts = (within) => within.locator('.history .message .markdown').allTextContents()
const banner = page.getByText('Offline. Reconnecting…')

t.test('a crash mid-conversation loses nothing and repeats nothing', async (t) => {
  const watching = await openAs(await newPage(t, browser), server, reader, path)
  await write(page, 'before')
  await shown(t, row(watching, 'before'))
  await server.kill('SIGKILL')
  await shown(t, banner)
  await write(page, 'during 1')
  await write(page, 'during 2')
  await shown(t, page.locator('.message.sending', { hasText: 'during 2' }))

  server = await startServer(server.settings)
  await gone(t, banner)
  await write(page, 'after')
  for (const each of [page, watching]) {
    await shown(t, row(each, 'after'))
    t.same(await texts(each), ['before', 'during 1', 'during 2', 'after'])
  }
})

t.test('a message written while offline outlasts the closing of its tab', async (t) => {
  await server.kill('SIGKILL')
  await shown(t, banner)
  await write(page, 'kept')
  await shown(t, page.locator('.message.sending'))
  await page.goto('about:blank')
  server = await startServer(server.settings)
  await page.goto(`${server.url}/#${path}`)
  await shown(t, row(page, 'kept'))
  t.same((await texts(page)).slice(-2), ['after', 'kept'])
})

t.test('the banner shows as soon as the network goes', async (t) => {
  await page.context().setOffline(true)
  await shown(t, banner)
  await page.context().setOffline(false)
  await gone(t, banner)
})

t.test('a refused message says why, and can be sent again', async (t) => {
  await server.kill('SIGKILL')
  await shown(t, banner)
  await act(row(page, 'kept'), 'Reply')
  await write(page, 'refused at first')
  // The page cannot reach this one, so it hears of the mute only with its refusal.
  const aside = await startServer({ ...server.settings, LINKROOM_PORT: '0' })
  const mute = `/api/rooms/${room.id}/mutes/${writer.id}`
  await aside.admin.put(mute, {})
  await aside.kill('SIGTERM')
  server = await startServer(server.settings)
  await shown(t, page.locator('.message.failed').getByText('Not sent. You are muted'))
  await gone(t, composer(page))

  await reader.delete(mute)
  await shown(t, composer(page))
  await button(page, 'Retry').click()
  await shown(t, row(page, 'refused at first').locator('.quote', { hasText: 'kept' }))
  await gone(t, page.locator('.message.failed'))
})
