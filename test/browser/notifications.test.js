import fastify from 'fastify'
import linkroom from 'linkroom/server'
import t from 'tap'
import { pushSettings, rowsOf, startPushService } from '../push/support.js'
import { tempDir, until } from '../support/app.js'
import { answer } from '../support/site.js'
import { button, composer, findProgram, gone, newPage, openAs, person, phone, row, shown, write } from './browser.js'
import { startScene } from './scene.js'

// The headless shell refuses to show notifications.
const fullChromium = process.env.CHROMIUM_PATH ?? findProgram('chromium', 'chromium-browser', 'google-chrome')
if (fullChromium) process.env.CHROMIUM_PATH = fullChromium
const needsChromium = { skip: !fullChromium && 'Chromium itself is not installed' }
const service = await startPushService(t)
const { app, browser, owner, enter } = await startScene(t, { ...pushSettings, LINKROOM_CORS_ORIGINS: service.site.url })

/**
 * Chromium subscribes only at Google's service, so its pages are handed a subscription at the loopback one. `relay`
 * gives what that decrypted to the real service worker.
 */
async function connectBrowser(page, publicKey) {
  const device = service.device(publicKey)
  await page.context().grantPermissions(['notifications'])
  await page.addInitScript((json) => {
    const subscription = { toJSON: () => json, unsubscribe: async () => localStorage.removeItem('subscribed') }
    PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? subscription : null)
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
      if (localStorage.unreachable) throw new DOMException('Registration failed - push service error', 'AbortError')
      localStorage.subscribed = applicationServerKey
      return subscription
    }
  }, device.subscription)
  const devtools = await page.context().newCDPSession(page)
  let registration
  devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
    registration = registrations[0] ?? registration
  })
  await devtools.send('ServiceWorker.enable')
  const worker = () => page.context().serviceWorkers()[0]
  return Object.assign(device, {
    devtools,
    subscribed: () => page.evaluate(() => localStorage.subscribed),
    async relay(text) {
      const data = JSON.stringify(await device.receives(text))
      const { scopeURL, registrationId } = registration
      // Chromium forgets a notification if `getNotifications` is called while it is still being shown.
      await worker().evaluate(() => {
        self.displayed = false
        registration.showNotification = async (...args) => {
          await ServiceWorkerRegistration.prototype.showNotification.apply(registration, args)
          self.displayed = true
        }
      })
      await devtools.send('ServiceWorker.deliverPushMessage', {
        origin: new URL(scopeURL).origin,
        registrationId,
        data,
      })
      await until(() => worker().evaluate(() => self.displayed), 'the worker to show it')
      await until(async () => (await device.shown()).some((line) => line.endsWith(text)), 'its notification')
    },
    shown: () =>
      worker().evaluate(async () => (await registration.getNotifications()).map((n) => `${n.title}|${n.body}`).sort()),
    click: (text) =>
      worker().evaluate(async (text) => {
        const notification = (await registration.getNotifications()).find(({ body }) => body.endsWith(text))
        dispatchEvent(new NotificationEvent('notificationclick', { notification }))
      }, text),
  })
}

const pushBox = (page) => page.getByLabel('Push notifications')
const switched = async (page, checked) => {
  await pushBox(page).setChecked(checked)
  await until(() => pushBox(page).isEnabled())
}

t.test('push is switched on, shows messages, opens them, and ends with the session', needsChromium, async (t) => {
  const { publicKey } = await owner.get('/api/push')
  let device
  const { page, user, room, other, proxy } = await enter(t, {
    async prepare({ page }) {
      device = await connectBrowser(page, publicKey)
    },
  })
  const subscriptions = async () => (await rowsOf(app, 'push_subscriptions')).length
  await button(page, 'About').click()
  await page.getByText('Push notifications are off in this browser.').click()
  await page.evaluate(() => localStorage.setItem('unreachable', 'yes'))
  await pushBox(page).click()
  await shown(t, page.getByText('could not register with its push service'))
  t.notOk(await pushBox(page).isChecked())
  await page.evaluate(() => localStorage.removeItem('unreachable'))
  await switched(page, true)
  t.equal(await device.subscribed(), publicKey)
  await gone(t, page.getByLabel('Desktop notifications'))

  const root = await owner.send(other, `@${user.name} first`)
  await device.relay(root.text)
  for (const text of ['second', 'third']) await device.relay((await owner.send(other, text)).text)
  t.same(await device.shown(), [`Other|Owner: ${root.text}`, 'Other|Owner: third'])
  await device.click('third')
  await shown(t, row(page, 'third'))
  await until(async () => (await device.shown()).length === 0, 'reading to close the other one')

  await page.goto(`${proxy.url}/#/settings`)
  await device.relay((await owner.send(other, `@${user.name} in a thread`, { threadId: root.id })).text)
  await device.click('in a thread')
  await shown(t, page.locator('.thread').getByText('in a thread'))

  await page.goto(`${proxy.url}/#/settings`)
  const { text } = await owner.send(room, 'left on the screen')
  // Pushes are not delayed here, and the page closes the notifications of a room that it takes to be read.
  await page.locator('.room-item', { hasText: text }).waitFor()
  await device.relay(text)
  await button(page, 'Sign out').click()
  await button(page, 'Sign in').waitFor()
  await until(async () => !(await device.subscribed()) && (await subscriptions()) === 0, 'the sign-out to end it')
  t.same(await device.shown(), [])

  await openAs(page, proxy, user, '/settings')
  await page.reload()
  await until(async () => (await subscriptions()) === 1, 'the same user to get it back')
  await switched(page, false)
  await until(async () => (await subscriptions()) === 0)
  t.notOk(await device.subscribed())
})

t.test('under a prefix, the client installs and has a worker of its own', needsChromium, async (t) => {
  const host = fastify({ forceCloseConnections: true })
  const options = { prefix: '/chat', dataDir: tempDir(t), pushAllow: ['127.0.0.1'], pushDelaySeconds: 0 }
  await host.register(linkroom, { ...options, authenticate: () => ({ sub: 'buyer', name: 'Buyer' }) })
  const url = await host.listen({ host: '127.0.0.1', port: 0 })
  t.teardown(() => host.close())
  const body = { name: 'Order', members: [{ sub: 'buyer', name: 'Buyer' }] }
  const room = await host.linkroom.call('PUT /api/rooms/external/:key', { params: { key: '1' }, body })
  const page = await newPage(t, browser, phone)
  const device = await connectBrowser(page, (await host.linkroom.call('GET /api/push')).publicKey)
  await page.goto(`${url}/chat#/settings`)
  await switched(page, true)
  t.equal(await page.evaluate(async () => (await navigator.serviceWorker.getRegistration()).scope), `${url}/chat/`)

  const { manifest, errors } = await device.devtools.send('Page.getAppManifest')
  t.same(errors, [])
  t.has(manifest, { startUrl: `${url}/chat/`, scope: `${url}/chat/` })
  for (const icon of manifest.icons) t.equal((await page.request.get(icon.url)).headers()['content-type'], 'image/png')
  const { installabilityErrors } = await device.devtools.send('Page.getInstallabilityErrors')
  t.same(
    installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito'),
    [],
  )

  const shop = await host.linkroom.call('POST /api/users', { body: { name: 'Shop', kind: 'bot' } })
  await host.linkroom.call('PUT /api/rooms/:roomId/members/:userId', { params: { roomId: room.id, userId: shop.id } })
  await device.relay((await host.linkroom.send(shop.id, room.id, { text: 'Shipped' })).text)
  await device.click('Shipped')
  await shown(t, row(page, 'Shipped'))
})

t.test('a level is kept, follows other devices, and goes back when it cannot be saved', async (t) => {
  const { page, user, room, other, down } = await enter(t)
  const level = page.getByLabel('Notify me of')
  await button(page, 'About').click()
  await level.selectOption('Mentions only')
  await until(async () => (await user.get('/api/rooms')).rooms.some(({ notify }) => notify === 'mentions'))
  for (const { id } of [room, other]) await user.put(`/api/rooms/${id}/notify`, { level: 'none' })
  await until(async () => (await level.inputValue()) === 'none')
  await owner.send(other, 'noise')
  await shown(t, page.locator('.room-item:not(.unread) .count.quiet'))
  t.notMatch(await page.title(), '(1)')
  await down()
  await level.selectOption('Every message')
  await until(async () => (await level.inputValue()) === 'none')
})

t.test('@all is offered to those who may use it, and marks the message for the others', async (t) => {
  const { page, room, stored } = await enter(t)
  const offer = page.getByRole('option', { name: /@all/ })
  await composer(page).fill('@')
  await shown(t, page.getByRole('option', { name: /Owner/ }))
  t.equal(await offer.count(), 0)
  await owner.patch(`/api/rooms/${room.id}`, { mentionAll: 'members' })
  await shown(t, offer)
  await composer(page).fill('Lunch @al')
  await offer.click()
  await composer(page).press('Enter')
  t.match(await until(async () => (await stored())[0]), { text: /^Lunch @all/, mentions: [{ userId: '*' }] })
  await owner.send(room, '@all the doors close at six')
  await shown(t, row(page, 'the doors close').and(page.locator('.mentioned')))
})

t.test("on a phone in Chinese, an owner limits a room's history and then deletes it", async (t) => {
  const { page: watcher, user, room } = await enter(t)
  const boss = await person(app, '王芳')
  await owner.put(`/api/rooms/${room.id}/members/${boss.id}`)
  await owner.patch(`/api/rooms/${room.id}/members/${boss.id}`, { role: 'owner' })
  await write(watcher, 'soon gone')
  await composer(watcher).fill('half written')
  const widget = await watcher.context().newPage()
  service.site.routes['/host'] = answer(`<!doctype html><script type="module" src="${app.url}/sdk/widget.js"></script>
    <linkroom-chat url="${app.url}" room="${room.id}"></linkroom-chat>`)
  await widget.goto(`${service.site.url}/host`)
  await widget.locator('linkroom-chat').evaluate((element, token) => Object.assign(element, { token }), user.token)
  await shown(t, row(widget, 'soon gone'))

  const page = await openAs(await newPage(t, browser, { ...phone, locale: 'zh-CN' }), app, boss, `/rooms/${room.id}`)
  await composer(page).fill('@')
  await shown(t, page.getByRole('option', { name: /@所有人/ }))
  await composer(page).fill('')
  await button(page, '详情').click()
  await button(page, '消息保留期限').click()
  await page.getByLabel('保留时长').selectOption('30 天')
  await button(page, '保存').click()
  await shown(t, page.getByText('消息在 30 天后删除。'))
  await button(page, '房间设置').click()
  await page.getByLabel('所有成员都可以 @所有人').check()
  await button(page, '保存').click()
  await gone(t, page.getByRole('dialog'))
  t.has(await owner.get(`/api/rooms/${room.id}`), { retentionDays: 30, mentionAll: 'members' })

  await button(page, '删除房间').click()
  await button(page.getByRole('dialog'), '删除房间').click()
  await shown(t, watcher.getByText('Main was deleted.'))
  for (const view of [watcher, widget]) {
    await shown(t, view.getByText('This room does not exist'))
    await gone(t, view.getByText('soon gone'))
  }
  await shown(t, watcher.getByText('half written'))
  await until(() => !page.url().includes(room.id))
  await page.goto(`${app.url}/#/settings`)
  await shown(t, page.getByLabel('推送通知'))
})
