import { sql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import { migrate } from 'drizzle-orm/node-postgres/migrator'
import type pg from 'pg'
import { OperatorError } from '../errors.js'
import type { Logger } from '../log.js'
import type { Connection, Dialect, Driver, Orm, Params } from './driver.js'
import { migrationsOf, refuseNewerDatabase } from './migrations.js'
import { PostgresChannel } from './postgres-channel.js'
import { cannotOpen, isDeadlock, outage } from './postgres-errors.js'
import { type Lease, Pool, postgresClient, type Queryable } from './postgres-pool.js'

const readerConnections = 10

const dialect: Dialect = {
  name: 'postgres',
  among: (column, name, type = 'text') =>
    sql`${column} = any(array(select json_array_elements_text(${sql.placeholder(name)}::json)::${sql.raw(type)}))`,
}

export async function openPostgres(connectionString: string, log: Logger): Promise<Driver> {
  await migratePostgres(connectionString)
  const readers = new Pool(connectionString, readerConnections)
  // A pool of its own, so that a crowd of readers never keeps a commit waiting.
  const writers = new Pool(connectionString, 1)
  const channel = new PostgresChannel(connectionString, log)
  const snapshots = new WeakMap<Lease, Connection>()

  let writing: Lease | undefined
  const writer: Queryable = { query: (query, values) => (writing as Lease).query(query, values) }
  const end = async (command: 'commit' | 'rollback'): Promise<void> => {
    const lease = writing
    writing = undefined
    await lease?.finish(command)
  }
  return {
    dialect,
    channel,
    reader: connect(readers),
    writer: connect(writer),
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
    async begin() {
      writing = await writers.lease()
      // Whatever the database's default: what is read after a lock must include the commit that held it before.
      await writing.query('begin isolation level read committed')
    },
    async lock(names) {
      await writer.query({
        name: 'lock',
        text: `select pg_advisory_xact_lock(key)
          from (select hashtextextended(name, 0) as key from unnest($1::text[]) as name order by 1) as keys`,
        values: [names],
      })
    },
    commit: () => end('commit'),
    rollback: () => end('rollback').catch(() => {}),
    shouldRerun: isDeadlock,
    outage,
    async close() {
      await Promise.all([channel.close(), readers.close(), writers.close()])
    },
  }
}

/** Brings the tables up to date. Servers that start together take turns, and all but the first find nothing to do. */
export async function migratePostgres(connectionString: string): Promise<void> {
  const client = postgresClient(connectionString, { idle_in_transaction_session_timeout: 30_000 })
  try {
    await client.connect()
    const { server_encoding: encoding } = (await client.query('show server_encoding')).rows[0]
    if (encoding !== 'UTF8') {
      throw new OperatorError(`The PostgreSQL database's encoding is ${encoding}. Create it with ENCODING 'UTF8'.`)
    }
    // So that a server that hangs here does not keep the others from starting. PostgreSQL has it from release 14.
    await client.query("select set_config(name, '30s', false) from pg_settings where name = 'idle_session_timeout'")
    await client.query("select pg_advisory_lock(hashtextextended('linkroom migrations', 0))")
    await migrate(drizzle(client), { ...migrationsOf('postgres'), migrationsSchema: 'public' })
    const { rows } = await client.query('select max(created_at) as newest from public.__drizzle_migrations')
    refuseNewerDatabase('postgres', rows[0].newest)
  } catch (error) {
    throw cannotOpen(error)
  } finally {
    // Closing the connection frees its lock.
    await client.end()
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
