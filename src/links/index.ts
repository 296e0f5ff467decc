import type { Platform } from '../platform/index.js'
import type { Link } from '../protocol/links.js'

type Card = Pick<Link, 'preview' | 'status'>

export interface Links {
  card(typed: string): Promise<Card>
  lateCard(typed: string): Promise<Card>
}

export function findLinks(text: string): Pick<Link, 'url' | 'start' | 'end'>[] {
  return Array.from(text.matchAll(/https?:\/\/\S+/g), ({ 0: url, index }) => ({
    url,
    start: index,
    end: index + url.length,
  }))
}

export function createLinks(_platform: Platform): Links {
  const none = async (): Promise<Card> => ({ preview: null, status: 'skipped' })
  return { card: none, lateCard: none }
}
