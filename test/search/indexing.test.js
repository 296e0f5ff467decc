import { sql } from 'drizzle-orm'
import t from 'tap'
import { sqliteEngine } from '../../dist/search/engines/sqlite.js'
import { startRoom, upload } from '../files/support.js'
import { freshSettings, onPostgres, startApp, until } from '../support/app.js'
import { startServer } from '../support/process.js'
import { answer, article, startSite } from '../support/site.js'
import { found, sendAll } from './support.js'

/** How many entries of the index itself hold `word`. */
async function entries({ platform }, word) {
  const holds = onPostgres ? sql`words @@ ${word}::tsquery` : sql`search_index match ${word}`
  return (await platform.db.execute(sql`select count(*) as n from search_index where ${holds}`))[0].n
}

t.test('edited-away and deleted text is not found, and leaves the index', async (t) => {
  const { server, ann, room } = await startRoom(t)
  const message = await ann.send(room, 'zebra', { fileIds: [(await upload(ann, 'quokka.txt', 'x')).id] })
  await until(() => entries(server, 'zebra'), 'indexing with no search to prompt it')
  await ann.patch(`/api/messages/${message.id}`, { text: 'yak' })
  t.strictSame(await found(ann, 'zebra'), [])
  t.strictSame(await found(ann, 'yak quokka'), ['yak'])
  t.equal(await entries(server, 'zebra'), 0)
  await ann.delete(`/api/messages/${message.id}`)
  for (const word of ['yak', 'quokka']) t.strictSame([await entries(server, word), await found(ann, word)], [0, []])
})

t.test("a deleted word is purged from the index's pages", { skip: onPostgres && 'VACUUM does this' }, async (t) => {
  const { server, ann, room } = await startRoom(t)
  await sendAll(ann, room, Array(100).fill('kept'))
  const message = await ann.send(room, 'hunter2secret')
  const pagesHold = async () =>
    (await server.platform.db.execute(sql`select block from search_index_data`)).some(({ block }) =>
      block.includes('unter2secret'),
    )
  await until(pagesHold)
  await ann.delete(`/api/messages/${message.id}`)
  await until(async () => !(await pagesHold()))
  t.equal(await entries(server, 'kept'), 100)

  // An engine of the test's own, so that new segments arrive between a purge's steps.
  const { db, lifecycle } = server.platform
  let mergeNow
  const engine = sqliteEngine({
    db,
    lifecycle: { stopping: lifecycle.stopping, every: (_ms, _what, work) => (mergeNow = work) },
  })
  const put = (entries) => db.write((tx) => engine.put(tx, entries))
  const filler = Array.from({ length: 20_000 }, (_, n) => [1_000 + n, `a${n}`])
  await put([[999, 'hunter2secret'], ...filler])
  await db.write(engine.purge)
  await mergeNow()
  // Segments are now on two levels.
  await put([[899, 'late']])
  await db.write((tx) => engine.remove(tx, [999]))
  t.ok(await pagesHold())
  await db.write(engine.purge)
  for (let key = 900; key < 908; key++) await put([[key, 'new']])
  for (let checks = 0; checks < 2; checks++) await mergeNow()
  t.notOk(await pagesHold(), 'also when new messages interrupt the rewriting')
  t.same([await entries(server, 'kept'), await entries(server, 'new')], [100, 8])
})

t.test('a late card is found, until it is removed', async (t) => {
  const { ann, room } = await startRoom(t)
  const waiting = []
  const site = await startSite({ '/late': (...exchange) => waiting.push(exchange) })
  t.teardown(site.close)
  const message = await ann.send(room, `read ${site.url}/late`)
  t.equal((await found(ann, 'read')).length, 1)
  site.routes['/late'] = answer(article({ title: 'Tortoise' }))
  for (const exchange of waiting) site.routes['/late'](...exchange)
  await until(async () => (await found(ann, 'tortoise')).length === 1)
  await ann.delete(`/api/messages/${message.id}/links/0/preview`)
  t.strictSame(await found(ann, 'tortoise'), [])
})

t.test('an emptied index is rebuilt, from a log whose start is gone too', async (t) => {
  const { server, ann, room } = await startRoom(t, { LINKROOM_RATE_LIMIT: 'off' })
  await sendAll(ann, room, [...Array(1500).fill('short'), ...Array(20).fill('long 长 '.repeat(2000))])
  await ann.send(await ann.room(), 'elsewhere')
  await until(() => entries(server, 'elsewhere'))
  await until(async () => (await entries(server, 'long')) === 20)
  await server.platform.db.write(async (tx) => {
    for (const table of ['search_index', 'search_cursors']) await tx.execute(sql.raw(`delete from ${table}`))
    await tx.execute(sql`delete from messages where room_id = ${room.id} and ordinal <= 500`)
    await tx.execute(sql`delete from events where room_id = ${room.id} and seq <= 500`)
  })
  const again = await server.restart()
  await until(async () => (await entries(again, 'long')) === 20)
  t.equal(await entries(again, 'short'), 1000)
  t.strictSame(await found(ann, 'elsewhere'), ['elsewhere'])
})

t.test('what a killed server had not indexed is found after its restart', async (t) => {
  const first = await startServer(await freshSettings(t))
  t.teardown(() => first.kill())
  const ann = await first.user('Ann')
  const room = await ann.room()
  const message = await ann.send(room, 'before')
  await found(ann, 'before')
  await Promise.all([ann.send(room, 'after one'), ann.patch(`/api/messages/${message.id}`, { text: 'after two' })])
  await first.kill()
  await startApp(t, first.settings)
  t.strictSame(await found(ann, 'after'), ['after one', 'after two'])
})

t.test('servers share one index', { skip: !onPostgres && 'needs TEST_DATABASE_URL' }, async (t) => {
  const { server, ann, room } = await startRoom(t)
  const there = (await startApp(t, server.settings)).as(ann.token)
  const sent = await Promise.all(Array.from({ length: 40 }, (_, n) => (n % 2 ? ann : there).send(room, `共享 n${n}`)))
  await Promise.all(sent.slice(10).flatMap(({ id }) => [there.delete(`/api/messages/${id}`), found(ann, '共享')]))
  for (const user of [ann, there]) await until(async () => (await found(user, '共享')).length === 10)
  t.equal(await entries(server, '共享'), 10)
})
