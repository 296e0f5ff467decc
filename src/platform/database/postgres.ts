import { sql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import { migrate } from 'drizzle-orm/node-postgres/migrator'
import pg from 'pg'
import { OperatorError } from '../errors.js'
import { codeOf, type Logger } from '../log.js'
import type { Connection, Dialect, Driver, Orm, Params } from './driver.js'
import { migrationsOf, refuseNewerDatabase } from './migrations.js'
import { PostgresChannel } from './postgres-channel.js'

const dialect: Dialect = {
  name: 'postgres',
  among: (column, name, type = 'text') =>
    sql`${column} = any(array(select json_array_elements_text(${sql.placeholder(name)}::json)::${sql.raw(type)}))`,
}

// Times and seqs are bigints that fit a JavaScript number.
pg.types.setTypeParser(pg.types.builtins.INT8, Number)

const causeOf = (error: unknown): unknown => (error as Error | undefined)?.cause ?? error

function outage(error: unknown): string | undefined {
  const cause = causeOf(error)
  const code = codeOf(cause) ?? ''
  if (cause instanceof pg.DatabaseError) {
    if (code === '53100') return 'its disk is full'
    if (code === '55P03') return 'another process has locked it'
    return /^(08|53|57|25006|25P03)/.test(code) ? `PostgreSQL is not accepting work (${code})` : undefined
  }
  const lost = /^E[A-Z_]+$/.test(code) && 'syscall' in (cause as object)
  return lost || /connection|timeout/i.test(String(cause)) ? 'PostgreSQL cannot be reached' : undefined
}

export async function openPostgres(connectionString: string, log: Logger): Promise<Driver> {
  const config: pg.PoolConfig = {
    connectionString,
    connectionTimeoutMillis: 5_000,
    keepAlive: true,
    lock_timeout: 10_000,
    idle_in_transaction_session_timeout: 10_000,
  }
  const pool = new pg.Pool(config)
  // A broken connection fails its next query; unheard, its error event would end the process.
  pool.on('error', () => {})
  pool.on('connect', (client) => client.on('error', () => {}))
  try {
    await migrateOnce(pool)
  } catch (error) {
    await pool.end()
    if (error instanceof OperatorError) throw error
    const cause = causeOf(error) as Error
    throw new OperatorError(`LINKROOM_DATABASE_URL: cannot open the database: ${cause.message || codeOf(cause)}.`)
  }

  let writing: pg.PoolClient | undefined
  const current = (): pg.PoolClient => writing as pg.PoolClient
  const end = async (command: string): Promise<void> => {
    const client = writing
    writing = undefined
    if (client) await finish(client, command)
  }
  const snapshots = new WeakMap<pg.PoolClient, Connection>()
  const channel = new PostgresChannel(config, pool, log)
  return {
    dialect,
    channel,
    reader: connect(pool),
    writer: connect({
      query: (...args: Parameters<pg.PoolClient['query']>) => current().query(...args),
    } as pg.PoolClient),
    async snapshot(read) {
      const client = await pool.connect()
      try {
        await client.query('begin isolation level repeatable read read only')
        if (!snapshots.has(client)) snapshots.set(client, connect(client))
        return await read(snapshots.get(client) as Connection)
      } finally {
        await finish(client, 'rollback')
      }
    },
    async begin() {
      writing = await pool.connect()
      await writing.query('begin')
    },
    async lock(names) {
      await current().query({
        name: 'lock',
        text: `select pg_advisory_xact_lock(key)
          from (select hashtextextended(name, 0) as key from unnest($1::text[]) as name order by 1) as keys`,
        values: [names],
      })
    },
    commit: () => end('commit'),
    rollback: () => end('rollback').catch(() => {}),
    shouldRerun: (error) => codeOf(causeOf(error)) === '40P01',
    outage,
    async close() {
      await channel.close()
      await pool.end()
    },
  }
}

async function finish(client: pg.PoolClient, command: string): Promise<void> {
  try {
    await client.query(command)
  } catch (error) {
    client.release(true)
    throw error
  }
  client.release()
}

async function migrateOnce(pool: pg.Pool): Promise<void> {
  const client = await pool.connect()
  try {
    await client.query("set lock_timeout = 0; select pg_advisory_lock(hashtextextended('linkroom migrations', 0))")
    await migrate(drizzle(client), { ...migrationsOf('postgres'), migrationsSchema: 'public' })
    const { rows } = await client.query('select max(created_at) as newest from __drizzle_migrations')
    refuseNewerDatabase('postgres', rows[0].newest)
  } finally {
    // Closing the connection frees its lock.
    client.release(true)
  }
}

function connect(client: pg.Pool | pg.PoolClient): Connection {
  const orm = drizzle({ client, casing: 'snake_case' })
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
