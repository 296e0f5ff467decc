import { sql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import type pg from 'pg'
import type { Logger } from '../log.js'
import { anyTable, QueryCache, tableWritten } from './cache.js'
import type { Connection, Dialect, Driver, Orm, Params } from './driver.js'
import { PostgresChannel } from './postgres-channel.js'
import { isDeadlock, outage } from './postgres-errors.js'
import { type Lease, Pool, type Queryable } from './postgres-pool.js'
import { migratePostgres } from './postgres-setup.js'

const readerConnections = 9

const dialect: Dialect = {
  name: 'postgres',
  among: (column, name, type = 'text') =>
    sql`${column} = any(array(select json_array_elements_text(${sql.placeholder(name)}::json)::${sql.raw(type)}))`,
}

export async function openPostgres(connectionString: string, log: Logger): Promise<Driver> {
  await migratePostgres(connectionString)
  const readers = new Pool(connectionString, readerConnections)
  // Pools of their own, so that a crowd of readers never keeps a commit waiting.
  const writers = new Pool(connectionString, 1, { pipeline: true })
  const asideWriters = new Pool(connectionString, 1, { pipeline: true })
  const channel = new PostgresChannel(connectionString, log)
  const snapshots = new WeakMap<Lease, Connection>()

  const reader = connect(readers)
  const shared: Omit<Driver, keyof Writing> = {
    dialect,
    channel,
    reader: () => reader,
    async snapshot(read) {
      const lease = await readers.lease()
      try {
        await lease.query('begin isolation level repeatable read read only')
        if (!snapshots.has(lease)) snapshots.set(lease, connect(lease))
        return await read(snapshots.get(lease) as Connection)
      } finally {
        await lease.finish('rollback').catch(() => {})
      }
    },
    shouldRerun: isDeadlock,
    outage,
    async close() {
      await Promise.all([channel.close(), readers.close(), writers.close(), asideWriters.close()])
    },
  }
  return { ...shared, ...writingOn(writers), aside: { ...shared, ...writingOn(asideWriters) } }
}

type Writing = Pick<Driver, 'writer' | 'begin' | 'lock' | 'commit' | 'rollback'>

function writingOn(writers: Pool): Writing {
  let writing: Lease | undefined
  const cache = new QueryCache()
  const writer: Queryable = {
    query(query, values) {
      const table = tableWritten(typeof query === 'string' ? query : query.text)
      if (table) cache.invalidate(table)
      return (writing as Lease).query(query, values)
    },
  }
  const end = async (command: 'commit' | 'rollback'): Promise<void> => {
    const lease = writing
    writing = undefined
    await lease?.finish(command)
  }
  return {
    writer: { ...connect(writer), cache },
    async begin() {
      cache.invalidate(anyTable)
      writing = await writers.lease()
      // Whatever the database's default: what is read after a lock must include the commit that held it before.
      await writing.query('begin isolation level read committed')
    },
    async lock(names) {
      // Another server may have changed what was read before this lock.
      cache.invalidate(anyTable)
      await writer.query({
        name: 'lock',
        text: `select pg_advisory_xact_lock(key)
          from (select hashtextextended(name, 0) as key from unnest($1::text[]) as name order by 1) as keys`,
        values: [names],
      })
    },
    commit: () => end('commit'),
    rollback: () => end('rollback').catch(() => {}),
  }
}

function connect(client: Queryable): Connection {
  const orm = drizzle({ client: client as pg.Client, casing: 'snake_case' })
  return {
    orm: orm as unknown as Orm,
    prepareRows(query, name) {
      const prepared = query.prepare(name) as { execute(params: Params): Promise<unknown[]> }
      return (params) => prepared.execute(params)
    },
    prepareWrite: (text, name) => async (values) => (await client.query({ name, text, values })).rowCount ?? 0,
    execute: async (statement) => (await orm.execute(statement)).rows,
  }
}
