import { Type } from '@sinclair/typebox'
import { Tag } from './common.js'
import type { RouteTable } from './route.js'

export const operationRoutes = {
  'GET /health': {
    summary: 'Whether the server can serve',
    description: 'Answers 503 while the database cannot be reached.',
    access: 'public',
    reply: Type.Object({ status: Tag('ok') }),
  },
} satisfies RouteTable
