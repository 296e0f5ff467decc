import { type Static, Type } from '@sinclair/typebox'
import { Id, Input, Name, Nullable, OneOf } from './common.js'
import type { RouteTable } from './route.js'

export const TaskField = Input({
  label: Name,
  value: Type.Unsafe<string | number>({ type: ['string', 'number'], maxLength: 2000 }),
  unit: Type.Optional(OneOf(['bytes', 'seconds', 'milliseconds'])),
})
export type TaskField = Static<typeof TaskField>

export const Task = Type.Object({
  id: Id,
  type: Type.String(),
  number: Type.String(),
  status: Type.String(),
  operator: Nullable(Type.String()),
  opinion: Nullable(Type.String()),
  url: Nullable(Type.String()),
  fields: Type.Array(TaskField),
  approverIds: Type.Array(Id),
})
export type Task = Static<typeof Task>

export const TaskDraft = Input({
  type: Name,
  number: Type.Unsafe<string | number>({ type: ['string', 'integer'], minLength: 1, maxLength: 200 }),
  url: Type.Optional(Nullable(Type.String({ maxLength: 2000 }))),
  fields: Type.Optional(Type.Array(TaskField, { maxItems: 30 })),
  approverIds: Type.Optional(Type.Array(Id, { maxItems: 100 })),
})
export type TaskDraft = Static<typeof TaskDraft>

/** What a `task.updated` event keeps of its own change, whatever happens to the task later. */
export const TaskChange = Type.Object({
  status: Type.String(),
  operator: Nullable(Type.String()),
  opinion: Nullable(Type.String()),
  notify: Type.Boolean({ description: 'Whether mirrors are told of it' }),
})
export type TaskChange = Static<typeof TaskChange>

export const taskRoutes = {} satisfies RouteTable
