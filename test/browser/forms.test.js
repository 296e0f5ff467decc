import t from 'tap'
import { startApp, until } from '../support/app.js'
import { button, choose, gone, newPage, openAs, person, phone, shown, startBrowser, submit } from './browser.js'

const browser = await startBrowser(t)
const app = await startApp(t)
const admin = await person(app, 'Chief', { admin: true })
const page = await openAs(await newPage(t, browser), app, admin)
const dialog = page.getByRole('dialog').last()
const visit = (path) => page.goto(`${app.url}/#${path}`)
const tableRow = (text) => page.getByRole('row').filter({ hasText: text })

async function onRow(text, item) {
  await tableRow(text).getByRole('button').click()
  await choose(page, item)
}

t.test("a stale form undoes nobody else's change", async (t) => {
  const deputy = await person(app, 'Deputy', { admin: true })
  await visit('/admin/people')
  await onRow('@deputy', 'Edit')
  await shown(t, dialog.getByLabel('Administrator'))
  await app.admin.patch(`/api/users/${deputy.id}`, { admin: false })
  await submit(dialog, 'Save', { Name: 'Former deputy' })
  await gone(t, dialog)
  t.match(await deputy.get('/api/me'), { name: 'Former deputy', admin: false })

  const room = await admin.room([], { visibility: 'public' })
  await visit(`/rooms/${room.id}`)
  await button(page, 'About').click()
  await button(page, 'Room settings').click()
  await app.admin.patch(`/api/rooms/${room.id}`, { visibility: 'private' })
  await submit(dialog, 'Save', { Topic: 'News' })
  await gone(t, dialog)
  t.match(await admin.get(`/api/rooms/${room.id}`), { topic: 'News', visibility: 'private' })
})

t.test('a request that has gone out is not shown as cancelled', async (t) => {
  const { id } = await app.user('Leaver')
  await visit('/admin/people')
  let held
  await page.route(`**/api/users/${id}`, (route) => (held = route), { times: 1 })
  await onRow('Leaver', 'Erase')
  await submit(dialog, 'Erase')
  await until(() => held)
  await shown(t, button(dialog, 'Cancel').and(page.locator(':disabled')))
  await page.keyboard.press('Escape')
  await page.keyboard.press('Escape')
  await held.abort()
  await shown(t, dialog.getByText('The server cannot be reached.'))
  await button(dialog, 'Cancel').click()
  await gone(t, dialog)
  t.equal((await admin.get(`/api/users/${id}`)).name, 'Leaver')
})

t.test('what is typed outlasts a click outside, and a secret outlasts all but Done', async (t) => {
  await button(page, 'Add a bot').click()
  await dialog.getByLabel('Name').fill('Deployer')
  await page.mouse.click(5, 5)
  await submit(dialog, 'Add')
  const secret = await page.locator('.secret code').textContent()
  await page.mouse.click(5, 5)
  for (let count = 0; count < 3; count++) await page.keyboard.press('Escape')
  await page.goBack()
  await shown(t, page.getByText(secret))
  await button(page, 'Done').click()
  await gone(t, dialog)
})

t.test('neither a lost answer nor a failed refresh makes a second room', async (t) => {
  await button(page, 'Start a conversation').click()
  await choose(page, 'New room')
  await page.route('**/api/rooms', (route) => (route.request().method() === 'GET' ? route.abort() : route.continue()))
  const loseAnswer = (route) => route.fetch().then(() => route.abort())
  await page.route('**/api/rooms', loseAnswer, { times: 1 })
  await submit(dialog, 'Create', { Name: 'Only one' })
  await shown(t, dialog.getByText('The server cannot be reached.'))
  await submit(dialog, 'Create')
  await gone(t, dialog)
  await page.unrouteAll()
  t.equal((await admin.get('/api/directory?all=true&q=only')).rooms.length, 1)
})

t.test('a list keeps its pages after an action, and its search after a reload', async (t) => {
  await Promise.all(Array.from({ length: 55 }, (_, index) => app.user(`Worker ${100 + index}`)))
  await visit('/admin/people')
  await page.getByRole('searchbox').fill('worker')
  await gone(t, tableRow('@chief'))
  await page.reload()
  t.equal(await page.getByRole('searchbox').inputValue(), 'worker')
  await button(page, 'Show more').click()
  await onRow('Worker 154', 'Disable')
  await submit(dialog, 'Disable')
  await shown(t, tableRow('Worker 154').getByText('Disabled'))
})

t.test('the list of people to write to fills the screen', async (t) => {
  await button(page, 'Start a conversation').click()
  await choose(page, 'Direct message')
  const { y, height } = await dialog.locator('.item').nth(9).boundingBox()
  const list = await dialog.locator('.list').boundingBox()
  t.ok(y + height <= list.y + list.height, 'ten people show without scrolling')
  await page.keyboard.press('Escape')
})

t.test('a new secret wins over Stop signing', async (t) => {
  await admin.post('/api/destinations', {
    kind: 'dingtalk',
    name: 'Sink',
    url: `${app.url}/robot/send?access_token=sink`,
    secret: 'the old one',
  })
  await visit('/admin/mirrors')
  await button(page, 'More: Sink').click()
  await choose(page, 'Edit')
  await dialog.getByLabel('Stop signing').check()
  const saving = page.waitForRequest((request) => request.method() === 'PATCH')
  await submit(dialog, 'Save', { 'Signing secret': 'the new one' })
  t.same((await saving).postDataJSON(), { secret: 'the new one' })
  await gone(t, dialog)
})

t.test('Back from a search result returns to its place, and results follow deletions', async (t) => {
  const room = await admin.room()
  const sent = await Promise.all(Array.from({ length: 60 }, (_, index) => admin.send(room, `needle ${index}`)))
  await visit('/search?q=needle')
  const results = page.locator('.result')
  await results.first().waitFor()
  const firstPage = await results.count()
  await button(page, 'Show more').click()
  const chosen = results.nth(firstPage + 3)
  await chosen.scrollIntoViewIfNeeded()
  const [place, link] = [await chosen.boundingBox(), await chosen.getAttribute('href')]
  await chosen.click()
  await gone(t, results.first())
  await page.goBack()
  t.ok(Math.abs((await chosen.boundingBox()).y - place.y) < 2, 'the result is where it was')
  await admin.delete(`/api/messages/${sent.find(({ id }) => link.endsWith(id)).id}`)
  await gone(t, page.locator(`.result[href="${link}"]`))
})

t.test('on a phone, Back closes a dialog, then the panel, then the room; Escape gives the focus back', async (t) => {
  const room = await admin.room([], { name: 'Pocket' })
  const approver = await app.user('Approver')
  await admin.put(`/api/rooms/${room.id}/members/${approver.id}`)
  const { task } = await admin.send(room, '', { task: { type: 'Refund', number: 'R-1' } })
  await approver.patch(`/api/tasks/${task.id}`, { status: 's'.repeat(64) })
  const small = await openAs(await newPage(t, browser, phone), app, admin)
  const [panel, about] = [small.locator('.panel'), button(small.locator('main'), 'About')]
  await small.getByRole('link', { name: /Pocket/ }).click()
  await about.click()
  await button(panel, 'Room settings').click()
  await small.getByRole('dialog').waitFor()
  await small.goBack()
  await gone(t, small.getByRole('dialog'))
  await button(panel, 'Tasks').click()
  const { x, width } = await panel.locator('.badge').boundingBox()
  t.ok(x + width <= phone.viewport.width, 'a long status stays on the screen')
  await small.goBack()
  await gone(t, panel)
  await about.press('Enter')
  await small.locator('.panel:focus').press('Escape')
  await shown(t, about.and(small.locator(':focus')))
  await small.goBack()
  await shown(t, small.locator('.at-home'))
})
