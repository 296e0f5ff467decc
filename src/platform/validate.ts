import type { Static, TSchema } from '@sinclair/typebox'
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv'
import { notBlank } from '../protocol/common.js'
import { limits } from '../protocol/limits.js'
import { AppError, quoted } from './errors.js'

const options = { strict: false, validateSchema: false, meta: false }
const exact = new Ajv(options)
const coercing = new Ajv({ ...options, coerceTypes: 'array' })

/**
 * A check that returns its input, typed, or throws `invalid` with the field's name. `what` names the whole value.
 * `coerce` is for query strings, where every value arrives as text.
 */
export function validator<S extends TSchema>(schema: S, what: string, coerce = false): (value: unknown) => Static<S> {
  // Compiled at first use: most routes are never called, and compiling all of them would slow the start.
  let check: ValidateFunction | undefined
  return (value) => {
    check ??= (coerce ? coercing : exact).compile(schema)
    if (!check(value)) throw new AppError('invalid', `${describe(check.errors?.[0] as ErrorObject, what)}.`)
    const fault = findUnstorable(value, 0)
    if (fault) throw new AppError('invalid', `${fault.path.join('.') || what} ${fault.problem}.`)
    return value as Static<S>
  }
}

function describe({ instancePath, keyword, params, message }: ErrorObject, what: string): string {
  const path = instancePath.slice(1).replaceAll('/', '.')
  const child = (name: string): string => (path ? `${path}.${name}` : name)
  const field = path || what
  if (keyword === 'required') return `${child(params.missingProperty)} is required`
  if (keyword === 'additionalProperties') return `${quoted(child(params.additionalProperty))} is not a known field`
  if (keyword === 'enum') return `${field} must be one of ${params.allowedValues.join(', ')}`
  if (keyword === 'const') return `${field} must be ${JSON.stringify(params.allowedValue)}`
  if (keyword === 'pattern' && params.pattern === notBlank) return `${field} must not be blank`
  if (/^min(Length|Items|Properties)$/.test(keyword) && params.limit === 1) return `${field} must not be empty`
  return `${field} ${message?.replace('NOT', 'not')}`
}

/** PostgreSQL refuses NUL and UTF-8 cannot hold half a surrogate pair, so neither could be stored as sent. */
function findUnstorable(value: unknown, depth: number): { path: string[]; problem: string } | undefined {
  if (typeof value === 'string') {
    if (value.includes('\0')) return { path: [], problem: 'holds a NUL character' }
    return value.isWellFormed() ? undefined : { path: [], problem: 'holds half of a surrogate pair' }
  }
  if (typeof value !== 'object' || value === null) return undefined
  if (depth === limits.jsonDepth) return { path: [], problem: `is nested more than ${limits.jsonDepth} deep` }
  for (const key in value) {
    const fault = findUnstorable((value as Record<string, unknown>)[key], depth + 1)
    if (fault) return { ...fault, path: [key, ...fault.path] }
  }
  return undefined
}
