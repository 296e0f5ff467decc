// The main flows in the other set-ups that people use: Firefox, a proxy with HTTPS, and several servers.
import puppeteer from 'puppeteer-core'
import t from 'tap'
import { tempServer } from '../cluster/support/cluster.js'
import { needsPostgres, tempPostgres } from '../cluster/support/postgres.js'
import { freshSettings, startApp, until } from '../support/app.js'
import { needsNginx, startNginx } from '../support/nginx.js'
import { freePorts } from '../support/ports.js'
import { picture, startSite } from '../support/site.js'
import { composer, findProgram, newPage, password, person, startBrowser, submit, write } from './browser.js'

const site = await startSite()
t.teardown(site.close)
const chromium = await startBrowser(t)
const firefoxPath = findProgram('firefox-esr', 'firefox')

/** A driver does what the flows need of a browser: `signIn`, `write`, `click` and `evaluate`. */
async function inChromium(t) {
  const page = await newPage(t, chromium, { ignoreHTTPSErrors: true })
  return {
    async signIn(url, username) {
      await page.goto(url)
      await submit(page, 'Sign in', { Username: username, Password: password })
      await composer(page).waitFor()
    },
    write: (text) => write(page, text),
    click: (selector) => page.locator(selector).last().click(),
    evaluate: (script, value) => page.evaluate(script, value),
  }
}

async function inFirefox(t) {
  // Its proxy is a closed loopback port, which loopback itself bypasses, so Firefox can reach nothing else.
  const [port] = await freePorts(1)
  const proxies = ['http', 'ssl'].flatMap((kind) => [
    [`network.proxy.${kind}`, '127.0.0.1'],
    [`network.proxy.${kind}_port`, port],
  ])
  const extraPrefsFirefox = {
    ...Object.fromEntries(proxies),
    'network.proxy.type': 1,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.dns.disabled': true,
    'network.trr.mode': 5,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'intl.accept_languages': 'en-US',
  }
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: firefoxPath,
    extraPrefsFirefox,
    timeout: 120_000,
  })
  t.teardown(() => browser.close())
  const page = await browser.newPage()
  await page.setViewport({ width: 1200, height: 800 })
  page.on('pageerror', (error) => t.error(error))
  async function enter(selector, text) {
    await (await page.waitForSelector(selector)).type(text)
    await page.keyboard.press('Enter')
  }
  return {
    async signIn(url, username) {
      await page.goto(url)
      await (await page.waitForSelector('[name=username]')).type(username)
      await enter('[name=password]', password)
    },
    write: (text) => enter('.composer textarea', text),
    click: async (selector) => (await page.waitForSelector(selector)).click(),
    evaluate: (script, value) => page.evaluate(script, value),
  }
}

/** One person uses the web client at `url`, and another the API of `server`. */
async function mainFlows(t, driver, url, server) {
  const [ann, bo] = [await person(server, 'Ann'), await server.user('Bo')]
  const room = await ann.room([bo])
  const holds = ([selector, text]) =>
    [...document.querySelectorAll(selector)].some((each) => each.textContent.includes(text))
  async function shows(selector, text) {
    t.ok(await until(() => driver.evaluate(holds, [selector, text]), `${selector} to show ${text}`), `shows ${text}`)
  }

  await driver.signIn(`${url}/#/rooms/${room.id}`, ann.username)
  await driver.write(`read ${site.url}/fast`)
  await shows('.history .link-card', 'A fast page')
  t.match((await bo.get(`/api/rooms/${room.id}/messages`)).messages, [{ sender: { id: ann.id } }])
  const { id } = await bo.send(room, '你好, first try')
  await shows('.history', 'first try')
  await bo.patch(`/api/messages/${id}`, { text: '你好, second try' })
  await shows('.history', 'second try')
  await bo.put('/api/users/me/avatar', await picture('png', 64, 64))
  t.ok(await until(() => driver.evaluate(() => document.querySelector('.history .avatar img')?.naturalWidth)))

  await bo.send(room, '', { task: { type: 'Refund', number: 'R-1' } })
  await driver.click('.task .primary')
  await driver.click('dialog [type=submit]')
  await shows('.task', 'Approved')
  await driver.evaluate(() => location.assign('#/search?q=second'))
  await shows('.result', 'second try')
}

t.test('in Firefox', { skip: !firefoxPath && 'Firefox is not installed' }, async (t) => {
  const app = await startApp(t)
  await mainFlows(t, await inFirefox(t), app.url, app)
})

t.test('behind nginx with HTTPS', needsNginx, async (t) => {
  const ports = await freePorts(2)
  const app = await startApp(t, { LINKROOM_TRUSTED_PROXIES: '127.0.0.1' })
  await startNginx(t, app.url, ports)
  await until(() => fetch(`http://127.0.0.1:${ports[0]}`, { redirect: 'manual' }).catch(() => {}), 'nginx')
  await mainFlows(t, await inChromium(t), `https://127.0.0.1:${ports[1]}`, app)
})

t.test('on two servers that share PostgreSQL', needsPostgres, async (t) => {
  const settings = await freshSettings(t, { LINKROOM_DATABASE_URL: (await tempPostgres(t)).url })
  const [one, other] = await Promise.all([tempServer(t, settings), tempServer(t, settings)])
  await mainFlows(t, await inChromium(t), one.url, other)
})
