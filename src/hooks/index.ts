import type { Platform } from '../platform/index.js'

export function createHooks(_platform: Platform, _features: object): void {}
