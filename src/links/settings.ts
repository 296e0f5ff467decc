import type { Env } from '../platform/env.js'
import { type HostPattern, parseHostPattern } from '../platform/outbound/index.js'
import { version } from '../platform/version.js'

export interface PreviewSettings {
  allow: (HostPattern | 'public')[]
  deny: HostPattern[]
  lateCards: boolean
  userAgent: string
  language: string
  fetches: number
  fetchesPerHost: number
  imageCacheBytes: number
}

const hosts = 'host names, *.suffixes, addresses or CIDR ranges'
const headerValue = (value: string): string | undefined => (/^[ -~]+$/.test(value) ? value : undefined)

export function readPreviewSettings(env: Env): PreviewSettings {
  const allowed = (entry: string): HostPattern | 'public' | undefined =>
    entry === 'public' ? entry : parseHostPattern(entry)
  return {
    allow: env.list('LINKROOM_PREVIEW_ALLOW', `"public", ${hosts}`, allowed) ?? ['public'],
    deny: env.list('LINKROOM_PREVIEW_DENY', hosts, parseHostPattern) ?? [],
    lateCards: env.flag('LINKROOM_LATE_PREVIEWS') ?? true,
    userAgent:
      env.parsed('LINKROOM_PREVIEW_USER_AGENT', 'ASCII text', headerValue) ??
      `Mozilla/5.0 (compatible; linkroom/${version}; link preview bot)`,
    language:
      env.parsed('LINKROOM_PREVIEW_LANGUAGE', 'an Accept-Language value', headerValue) ??
      'en,zh-CN;q=0.9,zh;q=0.8,*;q=0.5',
    fetches: env.integer('LINKROOM_PREVIEW_FETCHES', 1, 10_000) ?? 512,
    fetchesPerHost: env.integer('LINKROOM_PREVIEW_FETCHES_PER_HOST', 1, 10_000) ?? 32,
    imageCacheBytes: (env.integer('LINKROOM_PREVIEW_IMAGE_CACHE_MB', 1, 1_000_000) ?? 256) * 1024 * 1024,
  }
}
