import type { Platform } from '../platform/index.js'

export function createModeration(_platform: Platform, _features: object): void {}
