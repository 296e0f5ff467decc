import type { Platform } from '../platform/index.js'

export function createFiles(_platform: Platform, _features: object): void {}
