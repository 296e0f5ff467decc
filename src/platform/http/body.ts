import { TextDecoder } from 'node:util'
import { limits } from '../../protocol/limits.js'
import { AppError } from '../errors.js'

/** Decodes one body in the charset that its `Content-Type` names, else UTF-8. `stream` says that more bytes follow. */
export function textDecoder(contentType: string | undefined): (bytes?: Buffer, options?: { stream: true }) => string {
  const charset = contentType?.match(/charset="?([\w-]+)/i)?.[1] ?? 'UTF-8'
  let decoder: TextDecoder | undefined
  return (bytes, options) => {
    try {
      decoder ??= new TextDecoder(charset, { fatal: true })
      return decoder.decode(bytes, options)
    } catch {
      throw new AppError('bad_encoding', { charset })
    }
  }
}

export const bodyText = (bytes: Buffer, contentType: string | undefined): string => textDecoder(contentType)(bytes)

/** `JSON.parse` takes 100 ms and 100 MB over a megabyte of brackets. Shallower nesting is refused later, by field. */
const maxParsedDepth = 10_000

/** A shorter text parses in a few milliseconds, whatever it holds. */
const scannedLength = 128 * 1024

function isTooDeep(json: string): boolean {
  if (json.split(/[[{]/, maxParsedDepth).length < maxParsedDepth) return false
  let depth = 0
  let inString = false
  for (let at = 0; at < json.length && depth <= maxParsedDepth; at++) {
    const character = json[at]
    if (character === '"') inString = !inString
    else if (inString) at += character === '\\' ? 1 : 0
    else if (character === '[' || character === '{') depth++
    else if (character === ']' || character === '}') depth--
  }
  return depth > maxParsedDepth
}

/** `what` names the text in the error. */
export function parseJson(text: string, what: string): unknown {
  if (text.length > scannedLength && isTooDeep(text)) {
    throw new AppError('field_too_deep', { field: what, limit: limits.jsonDepth })
  }
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new AppError('bad_json', { field: what, cause: (error as Error).message })
  }
}
