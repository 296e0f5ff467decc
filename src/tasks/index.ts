import type { Platform } from '../platform/index.js'

export function createTasks(_platform: Platform, _features: object): void {}
