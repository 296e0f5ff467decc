import { sql } from 'drizzle-orm'
import t from 'tap'
import { found, sendAll } from '../search/support.js'
import { onPostgres, startApp, until } from '../support/app.js'
import { watchTurns } from '../support/thread-cpu.js'

const server = await startApp(t)
const ann = await server.user('Ann')
/** CPU time, with room for a slow machine. */
const maxTurnMs = 400

for (const [name, count, text, query, hits] of [
  ['long runs of combining marks', 20, `hello ${'\u0f73'.repeat(15_990)}`, 'hello', 20],
  [
    'long, repetitive Chinese',
    300,
    `${'的'.repeat(15_990)} 一二三四五六`,
    [...'一二三四五六'].map((last) => '的'.repeat(13) + last).join(' '),
    0,
  ],
]) {
  t.test(`a search among ${name} does not hold the event loop`, async (t) => {
    await sendAll(ann, await ann.room(), [...Array(count).fill(text), `indexed${count}`])
    await until(async () => (await found(ann, `indexed${count}`)).length === 1, 'the index', 120_000)
    const worstTurn = watchTurns()
    t.equal((await found(ann, query)).length, hits)
    const ms = worstTurn()
    t.ok(ms < maxTurnMs, `${ms} ms`)
  })
}

t.test(
  'on SQLite, a search reads the index once however far its keys reach, and off the event loop',
  { skip: onPostgres && 'needs SQLite' },
  async (t) => {
    const { db } = server.platform
    const room = await ann.room()
    await ann.send(room, '我们的 oldest')
    const { id } = await ann.send(room, 'moved')
    // Later keys follow this one, as if a million messages had come between.
    await db.write((tx) => tx.execute(sql`update messages set key = 1000000 where id = ${id}`))
    await ann.send(room, '我们的 newest')
    await until(async () => (await found(ann, 'newest')).length === 1, 'the index')

    const reads = t.capture(db, 'readOnThread', db.readOnThread)
    for (const [query, hits] of [
      ['的们', 0],
      ['nowhere', 0],
      ['oldest', 1],
      ['我们', 2],
    ]) {
      t.equal((await found(ann, query)).length, hits, query)
      t.equal(reads().length, 1, 'in one read')
    }

    await t.rejects(db.readOnThread('select nothing', []), 'a read that fails says so')
    t.same(await found(ann, 'oldest'), ['我们的 oldest'], 'and the next one works')

    const ended = []
    const slow = 'with recursive n(i) as (select 1 union all select i + 1 from n where i < 1e5) select max(i) from n'
    await Promise.all([db.emptyLog(), db.readOnThread(slow, [])].map((each, at) => each.then(() => ended.push(at))))
    t.same(ended, [0, 1], 'a checkpoint, which writes wait for, lets no read in between its parts')
  },
)

t.test("one user's searches do not queue ahead of another's", { skip: onPostgres && 'needs SQLite' }, async (t) => {
  const { db } = server.platform
  const bob = await server.user('Bob')
  await ann.room([bob])
  let release
  const released = new Promise((resolve) => (release = resolve))
  const [read, asked] = [db.readOnThread.bind(db), []]
  t.capture(db, 'readOnThread', (text, values) => {
    asked.push(values[0].match(/甲|乙/)[0])
    return released.then(() => read(text, values))
  })
  const searches = Array.from({ length: 5 }, () => found(ann, '甲'))
  await until(() => asked.length > 0)
  searches.push(found(bob, '乙'))
  await until(() => asked.includes('乙'))
  t.same(asked, ['甲', '乙'])
  release()
  await Promise.all(searches)
})

t.test(
  "on SQLite, the index's segments are merged in the background",
  { skip: onPostgres && 'needs SQLite' },
  async (t) => {
    const room = await ann.room()
    // Each search has the message before it indexed, as a segment of its own.
    for (let n = 1; n <= 40; n++) {
      await ann.send(room, 'segment')
      await found(ann, 'segment')
    }
    const segments = () => server.platform.db.execute(sql`select distinct segid from search_index_idx`)
    await until(async () => (await segments()).length < 32, 'the merging')
    t.equal((await found(ann, 'segment')).length, 40)
  },
)
