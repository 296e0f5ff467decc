import type { Platform } from '../platform/index.js'

export function createMirror(_platform: Platform, _features: object): void {}
