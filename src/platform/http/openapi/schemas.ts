import { KindGuard, type TSchema } from '@sinclair/typebox'
import * as accounts from '../../../protocol/accounts.js'
import * as audit from '../../../protocol/audit.js'
import * as bridges from '../../../protocol/bridges.js'
import * as common from '../../../protocol/common.js'
import * as destinations from '../../../protocol/destinations.js'
import * as events from '../../../protocol/events.js'
import * as files from '../../../protocol/files.js'
import * as hooks from '../../../protocol/hooks.js'
import * as links from '../../../protocol/links.js'
import * as messageRoutes from '../../../protocol/message-routes.js'
import * as messages from '../../../protocol/messages.js'
import * as mirror from '../../../protocol/mirror.js'
import * as previewSources from '../../../protocol/preview-sources.js'
import * as receipts from '../../../protocol/receipts.js'
import * as rooms from '../../../protocol/rooms.js'
import * as tasks from '../../../protocol/tasks.js'

/** The object schemas that these export keep their names, which are also the names of the SDK's types. */
const modules = [
  ...[common, accounts, rooms, messages, messageRoutes, events, receipts, links, previewSources],
  ...[files, tasks, hooks, destinations, mirror, bridges, audit],
]

type Schema = Record<string, unknown>

/** The document's named schemas. They are recognised by shape, because TypeBox copies a schema to make it optional. */
export class Components {
  readonly schemas: Record<string, Schema> = {}
  private readonly names = new Map<string, string>()

  constructor() {
    const exported = modules.flatMap((each) => Object.entries<unknown>(each))
    const named = exported.filter(([, value]) => KindGuard.IsObject(value) || KindGuard.IsIntersect(value))
    const sized = named.map(([name, schema]) => ({
      name,
      schema: schema as TSchema,
      size: JSON.stringify(schema).length,
    }))
    // Smaller ones first, so that each is named before any that holds it.
    for (const { name, schema } of sized.sort((a, b) => a.size - b.size)) this.add(name, schema)
  }

  /** A reference to `schema`. If it has no name yet, it is given this one. */
  refer(name: string, schema: TSchema): Schema {
    const converted = this.convert(schema) as Schema
    if (converted.$ref) return converted
    this.schemas[name] = converted
    return reference(name)
  }

  /** Plain JSON Schema, with a reference in place of each named part. */
  convert(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((each) => this.convert(each))
    if (typeof value !== 'object' || value === null) return value
    const schema = this.convertParts(value)
    const name = this.names.get(shapeOf(schema))
    return name ? { ...reference(name), description: schema.description } : schema
  }

  private add(name: string, schema: TSchema): void {
    const converted = this.convertParts(schema)
    if (this.names.has(shapeOf(converted)) || name in this.schemas) return
    this.schemas[name] = converted
    this.names.set(shapeOf(converted), name)
  }

  private convertParts(value: object): Schema {
    const { patternProperties, ...schema } = Object.fromEntries(
      Object.entries(value).map(([key, part]) => [key, this.convert(part)]),
    )
    // Generators know a record only by `additionalProperties`.
    return patternProperties ? { ...schema, additionalProperties: Object.values(patternProperties)[0] } : schema
  }
}

const reference = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` })
const shapeOf = ({ type, properties, required, additionalProperties, allOf }: Schema): string =>
  JSON.stringify([type, properties, required, additionalProperties, allOf])
