import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

export const password = 'correct horse battery'
export const phone = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true }

/** The first of these programs that is on the PATH. */
export function findProgram(...names) {
  return names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync)
}

/** `CHROMIUM_PATH`, a browser on the PATH, or else the one that Playwright installed. The shell is the cheapest. */
function chromiumPath() {
  return (
    process.env.CHROMIUM_PATH ?? findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome')
  )
}

/** Chromium that reaches loopback and nothing else. */
export function launch() {
  return chromium.launch({
    executablePath: chromiumPath(),
    args: [
      '--disable-background-networking',
      '--disable-gpu',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  })
}

/** One browser for a test file, closed at its end. */
export async function startBrowser(t) {
  const browser = await launch()
  t.teardown(() => browser.close())
  return browser
}

/** A page with cookies of its own. An uncaught error or a breach of the content security policy fails the test. */
export async function newPage(t, browser, options) {
  const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1200, height: 800 }, ...options })
  t.teardown(() => context.close())
  const page = await context.newPage()
  page.on('pageerror', (error) => t.error(error))
  page.on('console', (line) => /Content Security Policy|TrustedHTML/.test(line.text()) && t.fail(line.text()))
  return page
}

/** A new person who can sign in, as a caller of the API with a `username`. */
export async function person(app, name, { admin = false } = {}) {
  const made = await app.admin.post('/api/users', { name, kind: 'person', admin })
  const caller = { ...made, ...app.as(made.token), username: name.replaceAll(' ', '-').toLowerCase() }
  await caller.put('/api/me/password', { username: caller.username, password })
  return caller
}

/** Signs a `person` in without the form, and opens `path`, such as `/rooms/ID`. */
export async function openAs(page, app, { username }, path = '/') {
  const answer = await page.request.post(`${app.url}/api/session`, { data: { username, password, cookie: true } })
  if (!answer.ok()) throw new Error(`Signing in gave ${answer.status()}`)
  await page.goto(`${app.url}/#${path}`)
  return page
}

export const button = (within, name) => within.getByRole('button', { name, exact: true })
export const composer = (page) => page.locator('.composer textarea')

/** The stored message that holds `text`, in the open room's history. */
export const row = (page, text) =>
  page.locator('.history [data-seq]').filter({ has: page.locator('.said > :not(.quote, header)', { hasText: text }) })

/** Types and sends a message. */
export async function write(page, text) {
  await composer(page).fill(text)
  await composer(page).press('Enter')
}

/** Presses one of a message's buttons, and then the item of the menu that it opens. */
export async function act(message, name, item) {
  await message.hover()
  await button(message, name).click()
  if (item) await choose(message.page(), item)
}

export const choose = (page, name) => page.getByRole('menuitem', { name, exact: true }).click()

/** Fills in fields by their labels, and presses a button. */
export async function submit(within, name, fields = {}) {
  for (const [label, value] of Object.entries(fields)) await within.getByLabel(label, { exact: true }).fill(value)
  await button(within, name).click()
}

/** Asserts that something comes to be on the page. */
export const shown = (t, locator) => locator.waitFor().then(() => t.pass(`shows ${locator}`))

/** Asserts that something goes from the page. */
export const gone = (t, locator) => locator.waitFor({ state: 'hidden' }).then(() => t.pass(`hides ${locator}`))
