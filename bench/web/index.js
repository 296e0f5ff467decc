// The web client in Chromium, against the real server on loopback.
import { launch, openAs, person } from '../../test/browser/browser.js'
import { fillRoom, scrollThrough } from '../../test/browser/long-room.js'
import { figure, median, percentile, quick, table } from '../support/report.js'
import { startLinkroom } from '../support/servers.js'

const history = quick ? 500 : 10_000
const rounds = quick ? 3 : 21
const pixelsPerFrame = 300

/** Runs in the page, before its own script. Gives it `paintedWith`: the time of the first frame that shows a text. */
function addProbe() {
  globalThis.paintedWith = async (selector, text) => {
    const isThere = () => [...document.querySelectorAll(selector)].some((each) => each.textContent.startsWith(text))
    for (;;) {
      const drawn = await new Promise((resolve) => requestAnimationFrame(() => resolve(isThere())))
      if (drawn) return new Promise((resolve) => setTimeout(() => resolve(performance.now())))
    }
  }
  globalThis.firstMessage = globalThis.paintedWith('[data-seq]', '')
}

async function timeOpening([roomId, text]) {
  const started = performance.now()
  document.querySelector(`.room-item[href$="${roomId}"]`).click()
  return (await globalThis.paintedWith('[data-seq] .markdown', text)) - started
}

async function timeSending(text) {
  const started = performance.now()
  document.querySelector('.composer textarea').dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }))
  const times = ['.message .markdown', '[data-seq] .markdown'].map((where) => globalThis.paintedWith(where, text))
  return (await Promise.all(times)).map((time) => time - started)
}

const server = await startLinkroom()
const browser = await launch()
try {
  const reader = await person(server, 'Reader')
  const [short, long] = [await reader.room(), await reader.room()]
  await fillRoom(server.url, reader, short, 100)
  await fillRoom(server.url, reader, long, history)
  const open = async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
    await page.addInitScript(addProbe)
    return openAs(page, server, reader, `/rooms/${long.id}`)
  }
  const row = table('Web client', 'Median ms', '95th percentile ms')
  const report = (what, times) => row(what, figure(median(times)), figure(percentile(times, 0.95)))

  const loads = []
  let scriptBytes
  for (let round = 0; round < rounds; round++) {
    const page = await open()
    loads.push(await page.evaluate(() => globalThis.firstMessage))
    const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map((each) => each.toJSON()))
    scriptBytes = fetched.reduce((sum, each) => sum + (each.name.endsWith('.js') ? each.encodedBodySize : 0), 0)
    await page.close()
  }
  report('First load, empty cache, until messages show', loads)

  const page = await open()
  await page.evaluate(() => globalThis.firstMessage)
  const openings = []
  for (let round = 0; round < rounds; round++) {
    await page.evaluate(timeOpening, [short.id, '100. '])
    openings.push(await page.evaluate(timeOpening, [long.id, `${history}. `]))
  }
  report(`Opening a room of ${figure(history)} messages`, openings)

  const sends = []
  for (let round = 0; round < rounds; round++) {
    await page.locator('.composer textarea').fill(`Sent ${round}.`)
    sends.push(await page.evaluate(timeSending, `Sent ${round}.`))
  }
  report(
    'Enter until the message shows',
    sends.map(([shown]) => shown),
  )
  report(
    'Enter until it shows as stored',
    sends.map(([, stored]) => stored),
  )

  const { frames, jump, rows } = await page.evaluate(scrollThrough, -pixelsPerFrame)
  report(`A frame, scrolling back through ${figure(history)} at ${pixelsPerFrame} px a frame`, frames)
  console.log(`\nScript in the first load: ${figure(scriptBytes / 1000)} KB compressed.`)
  console.log(`While scrolling: ${rows} messages on the page at most, and the view strayed ${figure(jump)} px at most.`)
} finally {
  await browser.close()
  await server.stop()
}
