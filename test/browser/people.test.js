import t from 'tap'
import { startApp, until } from '../support/app.js'
import { picture } from '../support/site.js'
import { button, choose, composer, gone, newPage, openAs, person, shown, startBrowser, submit } from './browser.js'

const browser = await startBrowser(t)
const app = await startApp(t)
const [admin, ada] = [await person(app, 'Chief', { admin: true }), await person(app, 'Ada')]
const twins = [await person(app, 'wei.a'), await person(app, 'wei.b')]
for (const twin of twins) await twin.patch('/api/me', { name: 'Wang Wei' })
const chief = await openAs(await newPage(t, browser), app, admin)
const page = await openAs(await newPage(t, browser), app, ada)
const dialogOf = (shownOn) => shownOn.getByRole('dialog').last()
const [dialog, panel] = [dialogOf(page), page.locator('.panel')]
const roleOf = async (user, room) => (await user.get(`/api/rooms/${room.id}`)).role

async function openPanel(room, tab = 'About') {
  await page.goto(`${app.url}/#/rooms/${room.id}`)
  await page.getByRole('heading', { level: 1, name: room.name || room.peer.name }).waitFor()
  await button(page.locator('main'), 'About').click()
  await button(panel, tab).click()
}

t.test('people of one name are told apart, and a typed name is added', async (t) => {
  const room = await ada.room([], { name: 'Twins' })
  await openPanel(room, 'Members')
  await button(panel, 'Add members').click()
  await shown(t, dialog.getByText('@wei.b'))
  t.equal(await dialog.getByText('@ada').count(), 0, 'a member is not offered')
  await submit(dialog, 'Add', { 'Find people': 'wang wei' })
  await shown(t, dialog.getByText('Several people match'))
  await submit(dialog, 'Add', { 'Find people': 'wei.b' })
  await shown(t, panel.getByText('@wei.b'))

  await chief.goto(`${app.url}/#/admin/people?q=wei.a`)
  await chief.getByRole('row').filter({ hasText: '@wei.a' }).getByRole('button').click()
  await choose(chief, 'Reset password')
  await shown(t, chief.getByRole('heading', { name: 'Reset password: Wang Wei (@wei.a)' }))
  await submit(dialogOf(chief), 'Reset password')
  await button(chief, 'Done').click()
  t.equal((await twins[0].call('GET', '/api/me')).status, 401, 'the reset revoked their token')
})

t.test('namesakes are told apart in the room list, the mention list and a task', async (t) => {
  for (const { id } of twins) await ada.post('/api/direct-rooms', { userId: id })
  const room = await ada.room(twins, { name: 'Namesakes' })
  await ada.send(room, '', { task: { type: 'Leave', number: 'L-1', approverIds: [twins[1].id] } })
  await page.goto(`${app.url}/#/rooms/${room.id}`)
  await shown(t, page.locator('.task').getByText('Wang Wei (@wei.b)'))
  await composer(page).fill('@wang')
  for (const { username } of twins) {
    await shown(t, page.locator('.room-item').getByText(`@${username}`))
    await shown(t, page.getByRole('option').getByText(`@${username}`))
  }
  await composer(page).clear()
})

t.test('owners are warned, asked, and can act on one another', async (t) => {
  const [bo, drifter] = [await person(app, 'Bo'), await app.user('Drifter')]
  const room = await ada.room([bo], { name: 'Shared' })
  await openPanel(room)
  await button(panel, 'Leave room').click()
  await shown(t, dialog.getByText('You are the only owner.'))
  await button(dialog, 'Cancel').click()
  await button(panel, 'Banned users').click()
  await button(dialog, 'Ban someone').click()
  await button(dialog, drifter.name).click()
  await submit(dialog, 'Ban')
  await shown(t, button(page, 'Lift ban'))
  await page.keyboard.press('Escape')

  await button(panel, 'Members').click()
  await button(panel, 'Options for Bo').click()
  await choose(page, 'Make owner')
  await submit(dialog, 'Make owner')
  await until(async () => (await panel.getByText('Owner', { exact: true }).count()) === 2)
  await button(panel, 'Options for Bo').click()
  await shown(t, page.getByRole('menuitem', { name: 'Remove from room' }))
  await page.keyboard.press('Escape')
  await ada.put(`/api/rooms/${room.id}/mutes/${bo.id}`, { seconds: 3 })
  await shown(t, panel.getByText('Muted'))
  await button(panel, 'Options for Ada').click()
  await choose(page, 'Step down')
  await submit(dialog, 'Step down')
  await gone(t, panel.getByText('Muted'))
  t.same([await roleOf(ada, room), await roleOf(bo, room)], ['member', 'owner'])
})

t.test('an administrator rescues a stranded room, and invites an account to the right one of two', async (t) => {
  const lost = await app.user('Lost')
  const [stranded, other] = [await lost.room([], { name: 'General' }), await twins[1].room([], { name: 'General' })]
  await lost.send(stranded, 'left behind')
  await app.admin.patch(`/api/users/${lost.id}`, { disabled: true })
  await chief.goto(`${app.url}/#/admin/rooms`)
  const line = chief.getByRole('row').filter({ has: chief.locator(`[href$="${stranded.id}"]`) })
  await shown(t, line.getByText('No active owner'))
  await line.getByRole('button').click()
  await choose(chief, 'Appoint an owner')
  await button(dialogOf(chief), 'Ada').click()
  await submit(dialogOf(chief), 'Make owner')
  await shown(t, line.getByText('@ada'))
  await line.getByRole('link').click()
  await shown(t, chief.locator('.history').getByText('left behind'))

  await chief.goto(`${app.url}/#/admin/invitations`)
  await button(chief, 'New invitation').click()
  await dialogOf(chief).locator('label', { hasText: 'General' }).filter({ hasText: 'Wang Wei (@wei.b)' }).click()
  await submit(dialogOf(chief), 'Create')
  await page.goto(await chief.locator('.secret code').textContent())
  await button(chief, 'Done').click()
  await button(page, 'Accept invitation').click()
  await page.waitForURL(`**/rooms/${other.id}`)
  t.equal(await roleOf(ada, other), 'member')
})

t.test('a removal and a ban are explained, and a banned person is not offered Join', async (t) => {
  const room = await admin.room([ada], { name: 'Lobby', visibility: 'public' })
  await page.goto(`${app.url}/#/rooms/${room.id}`)
  await page.getByRole('heading', { level: 1, name: 'Lobby' }).waitFor()
  await page.getByRole('link', { name: /Lobby/ }).waitFor()
  await admin.delete(`/api/rooms/${room.id}/members/${ada.id}`)
  await shown(t, page.getByText('You were removed from Lobby.'))
  await button(page, 'Join this room').click()
  await page.getByRole('link', { name: /Lobby/ }).waitFor()
  await admin.put(`/api/rooms/${room.id}/bans/${ada.id}`)
  await shown(t, page.getByText('You were banned from Lobby.'))
  await shown(t, page.getByText('You are banned from this room.'))
  t.equal(await page.getByRole('button', { name: /Join/ }).count(), 0)
})

t.test('the members keep their pages after an action', async (t) => {
  const crowd = await Promise.all(Array.from({ length: 55 }, (_, index) => app.user(`Worker ${100 + index}`)))
  await openPanel(await ada.room(crowd, { name: 'Crowd' }), 'Members')
  await button(panel, 'Show more').click()
  await button(panel, 'Options for Worker 154').click()
  await choose(page, 'Make owner')
  await submit(dialog, 'Make owner')
  await until(async () => (await panel.getByText('Owner', { exact: true }).count()) === 2)
  t.equal(await panel.getByText(/^Worker/).count(), 55)
})

t.test('a direct room with a disabled person says so, and hides', async (t) => {
  const peer = await app.user('Pen pal')
  await openPanel(await ada.post('/api/direct-rooms', { userId: peer.id }))
  await app.admin.patch(`/api/users/${peer.id}`, { disabled: true })
  await shown(t, page.getByText("The other person's account has been disabled."))
  await gone(t, composer(page))
  await button(panel, 'Hide conversation').click()
  await gone(t, page.getByRole('link', { name: /Pen pal/ }))
  await button(page, 'Undo').click()
  await shown(t, page.getByRole('link', { name: /Pen pal/ }))
})

t.test('a task names its approver, and its history names the system that called back', async (t) => {
  const room = await admin.room([ada], { name: 'Finance' })
  await admin.send(room, '', { task: { type: 'Refund', number: 'R-7', approverIds: [ada.id] } })
  await page.goto(`${app.url}/#/rooms/${room.id}`)
  await shown(t, page.getByRole('link', { name: /Finance.*Refund R-7/ }))
  await shown(t, page.locator('.task .fields div', { hasText: 'Waiting for' }).getByText('Ada'))
  const { key } = await admin.post('/api/channels', { name: 'Ledger', roomIds: [room.id] })
  const change = { match: { numbers: ['R-7'] }, status: 'approved' }
  await app.anonymous.call('POST', '/open/callback/status-sync', change, { 'x-channel-auth': key })
  await button(page.locator('.task.is-approved'), 'History').click()
  await shown(t, dialog.getByText('Callback from Ledger'))
  await page.keyboard.press('Escape')
})

t.test('a picture reaches open pages, and a session is named by its browser', async (t) => {
  await chief.goto(`${app.url}/#/admin/people?q=ada`)
  await page.goto(`${app.url}/#/settings`)
  await shown(t, page.getByText(/^Chrome on /))
  const file = { name: 'me.png', mimeType: 'image/png', buffer: await picture('png', 400, 300) }
  await page.locator('input[type=file]').setInputFiles(file)
  const image = chief.locator('.table .avatar img')
  t.ok(await until(() => image.evaluate(({ naturalWidth }) => naturalWidth === 256)))
})

t.test('in Chinese: what is typed outlasts the switch, errors are Chinese, and a sign-out is explained', async (t) => {
  const { code } = await app.admin.post('/api/invitations', {})
  const guest = await newPage(t, browser)
  await guest.goto(`${app.url}/#/invite/${code}`)
  await guest.getByLabel('Display name').fill('小李')
  await guest.getByLabel('Username').fill('xiao li')
  await guest.getByLabel('Password').fill('a long password')
  await Promise.all([guest.waitForResponse(/chinese-errors/), button(guest, '中文').click()])
  await submit(guest, '创建账号')
  await shown(t, guest.getByText('用户名只能包含文字、数字和 . _ - + @，不能有空格。'))
  await submit(guest, '创建账号', { 用户名: 'xiaoli' })
  await shown(t, button(guest, '发起会话'))

  const [{ id }] = (await app.admin.get('/api/accounts?q=xiaoli')).accounts
  const friend = await app.user('Friend')
  await friend.post('/api/direct-rooms', { userId: id })
  await shown(t, guest.getByRole('link', { name: /Friend/ }))
  await app.admin.delete(`/api/users/${friend.id}`)
  await shown(t, guest.getByRole('link', { name: /已删除的用户/ }))
  await app.admin.patch(`/api/users/${id}`, { disabled: true })
  await shown(t, guest.getByText('管理员已停用你的账号，你已退出登录。'))
})
