import type { RouteTable } from './route.js'

export const searchRoutes = {} satisfies RouteTable
