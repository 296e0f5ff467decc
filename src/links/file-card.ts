import { unescape as percentDecode } from 'node:querystring'
import contentDisposition from 'content-disposition'
import { type Head, header } from './fetch/index.js'
import type { Fields } from './page/compose.js'
import { cleanText, garbledPlaces } from './page/text.js'

const raster = /^image\/(jpe?g|png|gif|webp|avif)$/

/** The card of a link to an image or another file, from the response's headers alone. */
export function fileCard(head: Head, mediaType: string): Fields {
  const names = [statedName(head), percentDecode(head.url.pathname.split('/').at(-1) ?? '')]
  const name = names.map((text) => cleanText(text ?? '')).find((text) => text && garbledPlaces(text) === 0)
  const kind = name?.match(/\.([a-z\d]{1,5})$/i)?.[1] ?? mediaType.match(/\/([a-z\d]{1,5})$/)?.[1]
  const length = header(head, 'content-encoding') ? undefined : header(head, 'content-length')
  const facts = [kind?.toUpperCase(), length && formatSize(Number(length))].filter(Boolean).join(', ')
  const source = 'file'
  return {
    title: { value: name ?? head.url.hostname, source },
    description: facts ? { value: facts, source } : undefined,
    image: raster.test(mediaType) ? { value: head.url.href, source } : undefined,
  }
}

function statedName(head: Head): string | undefined {
  const value = header(head, 'content-disposition')
  try {
    const name = value && contentDisposition.parse(value).parameters.filename
    // Without `filename*`, sites send UTF-8 raw or percent-encoded.
    return name && !/filename\*/i.test(value) ? percentDecode(Buffer.from(name, 'latin1').toString()) : name
  } catch {
    return undefined
  }
}

function formatSize(bytes: number): string {
  const units = ['bytes', 'KB', 'MB', 'GB', 'TB']
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), units.length - 1)
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`
}
