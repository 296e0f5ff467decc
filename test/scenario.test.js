// The main job against a real process: send, preview, store, broadcast, mirror.
import t from 'tap'
import { absent, isAcceptableTitle, savedPages } from './links/saved.js'
import { freshSettings, until } from './support/app.js'
import { startMirroredRoom } from './support/mirrored-room.js'
import { startServer } from './support/process.js'
import { answer, startSite } from './support/site.js'

const server = await startServer(await freshSettings(t))
const site = await startSite()
const [bot, reader] = await Promise.all([server.user('Release bot', 'bot'), server.user('读者')])
const { room, platforms, close } = await startMirroredRoom(server, [bot, reader])
t.teardown(() => Promise.all([server.kill(), site.close(), close()]))
const socket = await reader.socket()
await socket.subscribe(room)

/** Posts `text`, and checks that the same message is answered, broadcast and stored, and that its cards are mirrored. */
async function post(t, text) {
  const message = await bot.send(room, text)
  t.strictSame((await socket.next({ type: 'message.created', seq: message.seq })).message, message)
  const fetches = site.requests.length
  t.strictSame((await reader.get(`/api/rooms/${room.id}/messages?limit=1`)).messages, [message])
  t.equal(site.requests.length, fetches, 'reading history fetches nothing')

  for (const [name, platform] of Object.entries(platforms)) {
    const card = await until(() => platform.accepted.find(({ links }) => links.includes(message.links[0].url)))
    t.match(card.text, 'Release bot', `${name} shows the sender`)
    for (const { url, preview } of message.links.filter((link) => link.preview)) {
      t.ok(card.links.includes(url) && card.text.includes(preview.title), `${name} has the card "${preview.title}"`)
    }
    t.same([platform.refused, platform.flags], [[], []])
  }
  return message
}

t.test('a message with three links arrives with its cards on another client, in DingTalk and in Lark', async (t) => {
  const { links } = await post(t, `看看${site.url}/fast，还有（${site.url}/wechat）and ${site.url}/slow?ms=300.`)
  t.match(links, [
    { url: `${site.url}/fast`, status: 'ready', preview: { title: 'A fast page', siteName: 'Sample Site' } },
    { url: `${site.url}/wechat`, status: 'ready', preview: { title: '春天的第一场雨' } },
    { url: `${site.url}/slow?ms=300`, status: 'ready', preview: { title: 'A slow page' } },
  ])
  t.match(await server.anonymous.call('GET', links[0].preview.image), {
    status: 200,
    headers: { 'content-type': /^image\// },
  })
})

t.test('hung and broken links stay plain and cost the others nothing', async (t) => {
  const paths = ['fast?title=Unharmed', 'hung', 'broken', 'untitled?key=s3cret']
  const { links } = await post(t, paths.map((path) => `${site.url}/${path}`).join('\n'))
  t.same(
    links.map(({ status }) => status),
    ['ready', 'pending', 'unavailable', 'unavailable'],
  )
  await until(() => server.output.stdout.includes('"untitled"'))
  t.notMatch(server.output.stdout, /s3cret|\/untitled/, 'the log has the host and the reason, not the path')
})

t.test('real pages take the same way', { skip: absent }, async (t) => {
  const pages = savedPages().filter((_, index) => index % 14 === 1)
  for (const { id, body, contentType } of pages) site.routes[`/${id}`] = answer(body, { 'content-type': contentType })
  const { links } = await post(t, pages.map(({ id }) => `${site.url}/${id}`).join(' '))
  for (const [index, page] of pages.entries()) t.ok(isAcceptableTitle(page, links[index].preview?.title), page.id)
})
