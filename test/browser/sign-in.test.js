import t from 'tap'
import { platforms, withBridges } from '../bridge/support.js'
import { signIn, startWithProvider } from '../sign-in/support.js'
import { until } from '../support/app.js'
import { button, gone, newPage, openAs, password, person, phone, row, shown, startBrowser, submit } from './browser.js'

const browser = await startBrowser(t)
const link = (page, name) => page.getByRole('link', { name, exact: true })

const first = await startWithProvider(t, { LINKROOM_OIDC_ALLOW: 'groups=staff', LINKROOM_OIDC_NAME: 'Acme' })
const { provider } = first
const app = await withBridges(await first.restart({ LINKROOM_PUBLIC_URL: first.url }))
const lark = await platforms.lark(t, { redirectUrls: [`${app.url}/auth/lark/callback`] })
const bridge = await app.bridge(lark, { signIn: true })
const staff = (sub) => ({ sub, name: sub, email: `${sub}@example.com`, groups: ['staff'] })

t.test('a refusal is shown in either language, and the next try ends on the page that was asked for', async (t) => {
  const page = await newPage(t, browser, { ...phone, locale: 'zh-CN' })
  await page.goto(`${app.url}/#/settings`)
  provider.visitor = { sub: 'visitor', email: '<b>visitor</b>@example.org' }
  await link(page, '使用 Acme 登录').click()
  await shown(t, page.getByText('账号“<b>visitor</b>@example.org”不在允许登录的范围内'))
  await button(page, 'English').click()
  await shown(t, page.getByText('is not among those that may use this server'))
  provider.visitor = staff('bo')
  await link(page, 'Sign in with Acme').click()
  await shown(t, page.getByText('bo@example.com'))
  await button(page, 'Unlink').click()
  await shown(t, page.getByText('This is your only way to sign in'))
})

t.test('Settings links an account, and says why when it cannot', async (t) => {
  const page = await openAs(await newPage(t, browser), app, await person(app, 'Cy'), '/settings')
  provider.visitor = staff('bo')
  await button(page, 'Link').first().click()
  await shown(t, page.getByText('That account already signs in as "bo"'))
  provider.visitor = staff('cy')
  await button(page, 'Link').first().click()
  await shown(t, page.getByText('cy@example.com'))
})

t.test("a card's button opens its message with no password, and signing out holds", async (t) => {
  const { me } = await signIn(app, lark, { id: 'ou_li', name: '李雷' }, '/auth/lark')
  await app.ann.put(`/api/rooms/${bridge.room.id}/members/${me.id}`, {})
  const { id } = await bridge.send('The disk is full')
  const card = await until(() => lark.cards().find(({ text }) => text.includes('The disk is full')))
  const [url] = card.raw.match(/http:[^"\\]+signIn=[\w-]+/)
  const page = await newPage(t, browser, phone)
  await page.goto(url)
  await shown(t, row(page, 'The disk is full'))
  t.notMatch(page.url(), 'signIn')

  const inLark = await newPage(t, browser, { ...phone, userAgent: 'Mozilla/5.0 Mobile Lark/7.30.5' })
  await inLark.goto(`${app.url}/#/rooms/${bridge.room.id}/${id}`)
  await shown(t, row(inLark, 'The disk is full'))
  await inLark.request.delete(`${app.url}/api/session`)
  await shown(t, link(inLark, 'Sign in with Lark'))

  lark.visitor = { id: 'ou_outsider', tenant: 'another' }
  const outsider = await newPage(t, browser, phone)
  await outsider.goto(url)
  await shown(t, outsider.getByText('This account is not in the organisation'))
})

t.test("a newcomer from a DingTalk card joins a public room, and is at the card's message in its thread", async (t) => {
  const ding = await platforms.dingtalk(t, { redirectUrls: [`${app.url}/auth/dingtalk/callback`] })
  const { room, send, drained } = await app.bridge(ding, { signIn: true })
  await app.ann.patch(`/api/rooms/${room.id}`, { visibility: 'public' })
  await app.ann.send(room, '已经扩容', { threadId: (await send('磁盘满了')).id })
  await drained()
  ding.visitor = { id: 'han', name: '韩梅梅' }
  const page = await newPage(t, browser, { ...phone, locale: 'zh-CN' })
  await page.goto(ding.accepted.at(-1).raw.match(/http:[^"\\)]+signIn=[\w-]+/)[0])
  await button(page, '加入房间').click()
  await shown(t, page.locator('.thread .linked', { hasText: '已经扩容' }))
})

t.test('with passwords off, an invitation goes through the provider, and an administrator has a way in', async (t) => {
  const boss = await person(app, 'Boss', { admin: true })
  const { url } = await boss.post('/api/invitations', { roomIds: [(await boss.room([], { name: 'Welcome' })).id] })
  await app.restart({ LINKROOM_PASSWORDS: 'off' })
  const page = await newPage(t, browser, phone)
  await page.goto(url)
  await shown(t, link(page, 'Sign in with Acme'))
  await gone(t, page.getByLabel('Password', { exact: true }))
  provider.visitor = staff('dee')
  await link(page, 'Sign in with Acme').click()
  await button(page, 'Accept invitation').click()
  await shown(t, page.getByRole('heading', { name: 'Welcome', level: 1 }))

  const own = await newPage(t, browser)
  await own.goto(`${app.url}/#/settings`)
  await button(own, 'Administrator password').click()
  await submit(own, 'Sign in', { Username: 'boss', Password: password })
  await shown(t, own.getByRole('heading', { name: 'Company sign-in' }))
})
