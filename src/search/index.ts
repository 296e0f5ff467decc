import type { Platform } from '../platform/index.js'

export function createSearch(_platform: Platform, _features: object): void {}
