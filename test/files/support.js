import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { sql } from 'drizzle-orm'
import { request } from 'undici'
import { startApp } from '../support/app.js'

/** Resolves to `{ status, headers, body }`, whatever the status. */
export function tryUpload(user, name, bytes, contentType) {
  const headers = contentType ? { 'content-type': contentType } : {}
  return user.call('POST', `/api/files?name=${encodeURIComponent(name)}`, bytes, headers)
}

export async function upload(...args) {
  const { status, body } = await tryUpload(...args)
  if (status !== 201) throw new Error(`The upload failed: ${status} ${JSON.stringify(body)}`)
  return body
}

export async function download({ url }, path, user, headers) {
  const authorization = user && `Bearer ${user.token}`
  const response = await request(url + path, { reset: true, headers: { authorization, ...headers } })
  return { status: response.statusCode, headers: response.headers, bytes: Buffer.from(await response.body.bytes()) }
}

/** The names in a folder of a server's data folder. */
export function stored({ settings }, folder = 'files') {
  const dir = join(settings.LINKROOM_DATA_DIR, folder)
  return existsSync(dir) ? readdirSync(dir).sort() : []
}

/** As if a day had passed for every upload that is not in a message. */
export function expireUploads({ platform }) {
  return platform.db.write((tx) => tx.execute(sql`update file_removals set due_at = 1`))
}

/** A server with a room that Ann and Bo are in, and Eve is not. */
export async function startRoom(t, settings) {
  const server = await startApp(t, settings)
  const [ann, bo, eve] = await Promise.all(['Ann', 'Bo', 'Eve'].map((name) => server.user(name)))
  return { server, ann, bo, eve, room: await ann.room([bo]) }
}
