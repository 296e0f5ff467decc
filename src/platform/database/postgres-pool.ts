import pg from 'pg'
import { OperatorError } from '../errors.js'
import { cannotOpen, failedToConnect, failedToQuery, isConnectionLost } from './postgres-errors.js'

/** Times and seqs are bigints that fit a JavaScript number. pg's global parsers belong to the host process. */
const types = new pg.TypeOverrides()
types.setTypeParser(pg.types.builtins.INT8, Number)

/** All that drizzle, and the rest of linkroom, ask of a connection. */
export interface Queryable {
  query(query: string | pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult>
}

/**
 * Set by statement, since poolers refuse them as start-up parameters. Each wait is longer than the one that it depends
 * on, so that the party at fault is the one to give way: first a server that hangs in a transaction, which frees its
 * rooms. With `synchronous_commit` off, a crash would lose acknowledged messages. Every query is written to go by
 * indexes, and a scan that was planned while a table was small would be kept as it grew.
 */
const sessionSettings = `set idle_in_transaction_session_timeout = '5s';
  set lock_timeout = '8s';
  set statement_timeout = '10s';
  set enable_seqscan = off; set enable_mergejoin = off; set enable_hashjoin = off; set jit = off;
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`

/** Not even the statement's time-out came back: the connection is dead, though nobody closed it. */
const deadConnectionMs = 12_000

/** A connection for long work. It has none of the time-outs of serving. */
export function postgresClient(connectionString: string, config?: pg.ClientConfig): pg.Client {
  try {
    return new pg.Client({ ...baseConfig(connectionString), ...config }).on('error', ignore)
  } catch (error) {
    // The parser's own error holds the URL, password and all.
    if (!(error instanceof TypeError || error instanceof URIError)) throw cannotOpen(error)
    throw new OperatorError("The database's address is not a valid URL. Percent-encode any / ? # or % in its password.")
  }
}

function baseConfig(connectionString: string): pg.ClientConfig {
  return {
    // pg treats these modes as verify-full, and prints a long warning to say so.
    connectionString: /uselibpqcompat=/.test(connectionString)
      ? connectionString
      : connectionString.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)/, 'verify-full'),
    types,
    application_name: 'linkroom',
    connectionTimeoutMillis: 5_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  }
}

// A broken connection fails its next query; unheard, its error event would end the process.
function ignore(): void {}

/** One of a pool's connections, for as long as one user holds it. */
export class Lease implements Queryable {
  private lost: unknown

  constructor(private readonly client: pg.PoolClient) {}

  async query(query: string | pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> {
    // Another query, even a rollback, would only wait behind the one that had no answer.
    if (this.lost) throw this.lost
    try {
      // Drizzle's queries name the global parsers.
      const config = typeof query === 'string' ? { text: query, types } : { ...query, types }
      return await this.client.query(config, values).catch(failedToQuery)
    } catch (error) {
      if (isConnectionLost(error)) this.lost = error
      throw error
    }
  }

  release(): void {
    this.client.release(this.lost !== undefined)
  }

  /** Ends the transaction, and gives the connection back. */
  async finish(command: 'commit' | 'rollback'): Promise<void> {
    try {
      // After a failed statement, PostgreSQL answers a commit by rolling back, with no error.
      const done = (await this.query(command)).command
      if (done !== command.toUpperCase()) throw new Error(`PostgreSQL answered ${command} with ${done}`)
    } catch (error) {
      this.lost ??= error
      throw error
    } finally {
      this.release()
    }
  }
}

/** Connections that are made when needed, and replaced when they break or fall silent. */
export class Pool implements Queryable {
  private readonly pool: pg.Pool
  private readonly leases = new WeakMap<pg.PoolClient, Lease>()

  constructor(connectionString: string, max: number, config?: pg.ClientConfig) {
    this.pool = new pg.Pool({ ...baseConfig(connectionString), query_timeout: deadConnectionMs, max, ...config })
    this.pool.on('error', ignore).on('connect', (client) => client.on('error', ignore))
  }

  /** A connection always comes in the same `Lease`, so that what is prepared for it can be kept. */
  async lease(): Promise<Lease> {
    const client = await this.pool.connect().catch(failedToConnect)
    const known = this.leases.get(client)
    if (known) return known
    const lease = new Lease(client)
    try {
      await lease.query(sessionSettings)
    } catch (error) {
      client.release(true)
      throw error
    }
    this.leases.set(client, lease)
    return lease
  }

  async query(query: string | pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> {
    const lease = await this.lease()
    try {
      return await lease.query(query, values)
    } finally {
      lease.release()
    }
  }

  close(): Promise<void> {
    return this.pool.end()
  }
}
