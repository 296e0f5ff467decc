import t from 'tap'
import { logState } from '../../dist/events/tables.js'
import { inserter } from '../../dist/platform/database/index.js'
import { AppError } from '../../dist/platform/errors.js'
import { newId } from '../../dist/platform/ids.js'
import { onPostgres, startApp } from '../support/app.js'

const { db } = (await startApp(t)).platform
const insert = inserter(logState)
const stored = async (value) =>
  (await db.orm.select().from(logState)).filter((row) => row.value === value).map(({ name }) => name)

t.test('writes of one turn share a transaction, and a failing one is undone alone', async (t) => {
  const shared = await Promise.all([1, 2, 3].map(() => db.write(async (tx) => tx)))
  t.equal(new Set(shared).size, 1)

  const announced = []
  const faults = { b: new Error('a bug'), d: new AppError('conflict', 'refused after a change') }
  const results = await Promise.allSettled(
    [...'abcde'].map((name) =>
      db.write(async (tx) => {
        await insert(tx, { name, value: 'group' })
        tx.afterCommit(() => announced.push(name))
        if (faults[name]) throw faults[name]
        return name
      }),
    ),
  )
  t.same(
    results.map(({ value, reason }) => value ?? reason),
    ['a', faults.b, 'c', faults.d, 'e'],
  )
  t.same((await stored('group')).sort(), ['a', 'c', 'e'])
  t.same(announced, ['a', 'c', 'e'])
})

t.test('batched writes remember, until any other write or a rollback', async (t) => {
  const counter = () => ({ count: 0 })
  async function count(tx, [fault]) {
    const state = tx.remembered(counter)
    state.count++
    if (fault) throw fault
    return [state.count]
  }
  const batched = (fault) => db.writeBatched(count, fault, [])
  await db.write(async () => {})
  t.same([await batched(), await batched()], onPostgres ? [1, 1] : [1, 2])
  t.same(await Promise.all([db.write(async () => 'other'), batched()]), ['other', 1])
  t.equal(await batched(), 1)
  await t.rejects(batched(new Error('a bug')))
  t.equal(await batched(), 1)
})

t.test('a reader never sees what is not committed', async (t) => {
  await db.write(async (tx) => {
    await insert(tx, { name: 'draft', value: 'unseen' })
    t.same(await stored('unseen'), [])
  })
  t.same(await stored('unseen'), ['draft'])
})

t.test('SQLite syncs every commit', { skip: onPostgres && 'this run is on PostgreSQL' }, async (t) => {
  const { sql } = await import('drizzle-orm')
  t.same(await db.write((tx) => tx.execute(sql`pragma synchronous`)), [{ synchronous: 2 }])
})

t.test('ids are unique and ordered, however quickly they are made', async (t) => {
  const ids = Array.from({ length: 200_000 }, newId)
  t.ok(ids.every((id, index) => index === 0 || id > ids[index - 1]))
})
