import type { Layout } from './card-type.js'

export const digest = {
  name: 'digest',
  title: { en: '${count} events · ${room}', zh: '${count} 条动态 · ${room}' },
  shape: { count: 'word', lines: [{ time: 'word', text: 'line', url: 'url', label: 'line' }] },
} as const satisfies Layout

export const expired = {
  name: 'expired',
  title: { en: 'Events were not delivered', zh: '部分动态未能送达' },
  shape: { count: 'word' },
} as const satisfies Layout

export const test = {
  name: 'test',
  title: { en: 'Test from linkroom', zh: 'linkroom 测试消息' },
  shape: { destination: 'line' },
} as const satisfies Layout
