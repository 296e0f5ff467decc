import type { ErrorCode } from '../../protocol/errors.js'
import { language, say } from './language.js'

// The server names the cause in English, so a Chinese reader gets the kind of fault first.
const chineseKinds: Record<ErrorCode, string> = {
  invalid: '输入有误',
  unauthorized: '身份验证失败',
  forbidden: '没有权限',
  not_found: '未找到',
  conflict: '与当前状态冲突',
  cursor_expired: '记录已过期',
  too_large: '超出大小限制',
  rate_limited: '操作过于频繁',
  internal: '服务器出错',
  unavailable: '服务暂时不可用',
}
const unreachable = say('The server cannot be reached.', '无法连接到服务器。')

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code
}

export function describeError(error: unknown): string {
  if (!(error instanceof Error) || codeOf(error) === 'network') return unreachable
  const kind = language === 'zh' && chineseKinds[codeOf(error) as ErrorCode]
  return kind ? `${kind}：${error.message}` : error.message
}

/** For `catch`: puts one expected refusal in the reader's own words. */
export function reword(code: ErrorCode, words: string): (error: unknown) => never {
  return (error) => {
    throw codeOf(error) === code ? new Error(words) : error
  }
}

/** For `catch`: turns one expected refusal into `null`. */
export function nullIf(code: ErrorCode): (error: unknown) => null {
  return (error) => {
    if (codeOf(error) !== code) throw error
    return null
  }
}
