import { startProxy } from '../client/support.js'
import { startApp } from '../support/app.js'
import { composer, newPage, openAs, person, startBrowser } from './browser.js'

/** One server and one browser for a test file. `enter` gives each case a room and a page of its own. */
export async function startScene(t, settings) {
  const browser = await startBrowser(t)
  const app = await startApp(t, { LINKROOM_RATE_LIMIT: 'off', ...settings })
  const owner = await app.user('Owner')
  let people = 0

  /** A new member in a new room. The page reaches the server through a proxy, so `down()` puts it offline. */
  async function enter(t, { device, prepare } = {}) {
    const user = await person(app, `Member ${++people}`)
    const other = await owner.room([user], { name: 'Other' })
    const room = await owner.room([user], { name: 'Main' })
    const proxy = await startProxy(t, app.url)
    const page = await newPage(t, browser, device)
    const path = await prepare?.({ user, room, other, page, url: proxy.url })
    await openAs(page, proxy, user, path ?? `/rooms/${room.id}`)
    await composer(page).waitFor()
    await page.getByText(/1 (online|人在线)/).waitFor()
    const banner = page.getByText('Offline. Reconnecting…')
    const stored = async () => (await owner.get(`/api/rooms/${room.id}/messages?limit=200`)).messages
    return {
      user,
      room,
      other,
      page,
      proxy,
      stored,
      texts: async () => (await stored()).map(({ text }) => text).join('|'),
      visit: (name) => page.locator('.room-item', { has: page.getByText(name, { exact: true }) }).click(),
      async down() {
        proxy.down()
        await banner.waitFor()
      },
      async up() {
        proxy.up()
        // What a browser says when its network returns. It spares the wait for the next attempt.
        await page.evaluate(() => dispatchEvent(new Event('online')))
        await banner.waitFor({ state: 'hidden' })
      },
    }
  }
  return { app, browser, owner, enter }
}
