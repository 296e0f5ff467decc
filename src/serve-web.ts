import type { Platform } from './platform/index.js'

export function serveWeb(_platform: Platform): void {}
