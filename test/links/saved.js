// The labelled messages and saved pages, which are kept outside the project.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

const folder = process.env.TEST_SHARED_DIR ?? join(import.meta.dirname, '../../../shared')
const read = (...path) => readFileSync(join(folder, ...path))

/** A reason to skip, or false. */
export const absent = !existsSync(join(folder, 'pages/cases.json')) && `there are no saved samples in ${folder}`

export const savedMessages = (name) => JSON.parse(read('links', `${name}.json`))

export function savedPages() {
  return JSON.parse(read('pages/cases.json')).map((page) => ({
    ...page,
    body: gunzipSync(read('pages', `${page.id}.html.gz`)),
  }))
}

const tidy = (text) => text.normalize('NFC').replace(/\s+/g, ' ').trim()

export const isAcceptableTitle = (page, title) =>
  typeof title === 'string' && page.titles.map(tidy).includes(tidy(title))
