import fc from 'fast-check'
import t from 'tap'
import { findLinks } from '../../dist/links/index.js'
import { absent, savedMessages } from './saved.js'

const typed = (text) => findLinks(text).map(({ start, end }) => text.slice(start, end))

t.test('links end where their writer meant them to', async (t) => {
  // « and » mark the links.
  const cases = [
    '看«https://a.example.com/x?p=1»这里，和«https://b.example.com/词条_(义项)»。',
    '«https://a.example.com»«https://b.example.com/1»«HTTP://c.example.com»',
    '«https://web.archive.org/web/2020/https://example.com/a» «https://t.example.com/?u=http://example.org»',
    '（«example.com/a»）【«www.example.cn»】“«example.org»”——«https://example.com/b»——完',
    '«http://localhost»看看 «http://wiki:8080»上 «http://10.0.0.1»不通 «http://例子.中国»能打开吗',
    '«https://example.com».然后 «https://www.例子.com/a»',
    '[example.org](«https://example.com/a_(b)») <«https://example.com/c»|example.net> [![x](img.png)](«https://example.com/d»)',
    '{"url":"«https://example.com/a»","next":"«https://example.com/b»"}',
    "_«https://example.com/a»_ ~~«https://example.com/b»~~ href='«https://example.com/c»'>",
    '«https://example.com/a»1️⃣ «https://example.com/b»🇨🇳 «https://example.com»❤️',
    '`https://example.com` ``a ` example.com`` «example.org»\n~~~\nexample.net\n~~~\n```\nexample.com',
    'wait...«example.com» «docs.rs/serde» «claude.ai» «amazon.it» «example.co.id» «example.com:8080/a» «vite.dev»',
    'main.py:40 lib.rs README.md/CHANGELOG.md libc.so a.zip user.name console.info(x) this.app logger.info java.io',
    'model.pt yolov8n.pt parser.cc lexer.pl Makefile.am config.h.in «www.sapo.pt» «sapo.pt/noticias» «abc.com.pl»',
    '«console.dev» «config.app» «data.world» «amazon.in» «t.me» «my-town.info» «12306.top» user.info rect.top ok.it works',
    '[a](«https://example.com/wiki/Jeopardy!») [b](«https://example.com/a，b看_(c)» "title") <«https://example.com/Inc.»>',
    '<«https://example.com/a看看?»|label> [c](<«https://example.com/a b.pdf»>) <«https://example.com/a»! [d](«https://example.com/e»!',
    '«https://example.com/wiki/C语言» «https://example.com/files/2026年报告.pdf» «https://example.com/wiki/北京2022年冬奥会»',
    '«https://example.com/wiki/Java虚拟机»这篇不错 «https://example.com/wiki/阿Q正传» «https://example.com/s?q=5G网络&page=2»',
    '«https://example.com/d/Q3计划v2.docx» «https://example.com/v2中文/index.html» «https://example.com/2025年度总结»',
    '«https://example.com/d/报告v2最终版.pdf»请查收 «https://example.com/wiki/T恤» «https://example.com/wiki/F1赛车_(游戏)»',
    '«https://example.com/wiki/Python»写得很好 «https://example.com/wiki/Go»这个词条 «https://example.com/p/12»密码:1 «https://example.com/wiki/Go»を見て',
    '«https://example.com/repo»里的README.md «https://example.com/a»和«example.com/b» «https://example.com/p/2026»快来看',
    '«https://example.com/wiki/2010年成都市» «https://example.com/wiki/2023年诺贝尔和平奖» «https://example.com/wiki/Rust»有介绍',
    '«https://example.com/wiki/2022년_동계_올림픽» «https://example.com/wiki/C_언어» «https://example.com/wiki/2020年の日本»',
    '«https://example.com/wiki/K팝» «https://example.com/wiki/C언어»를 «https://example.com/s?q=5G통신»에서 «https://example.com/wiki/X레이»',
    '«https://example.com/wiki/Go»는 «https://example.com/wiki/Go»에서도 «https://example.com/wiki/3월»입니다 «https://example.com/wiki/Go»보세요',
    '«https://example.com/wiki/K리그»참고하세요 «https://example.com/wiki/Rust»입니다 «https://example.com/p/12»여기 «https://example.com/a»랑',
    '«notion.so» «Notion.so» «acme.notion.so» «bun.sh» «obsidian.md» libnotion.so redis.so build.sh /lib/notion.so',
    '«https://example.com/d/报告（终版）.pdf» «https://example.com/d/【通知】放假.docx» «https://example.com/d/v2.0需求(终版).docx»',
    '«https://example.com/a»（见附件.pdf） «https://example.com/a»（备用）«example.org» «https://example.com/a#1-安装»',
    '«https://example.com/»这个网站不错 «https://example.com/docs/»里面有说明 «https://example.com/这是第一篇/» «https://example.com/wiki/大家»',
    'ASP.NET System.IO System.Net Dockerfile.dev MANIFEST.in «EXAMPLE.NET» «asp.net» «Socket.IO/docs»',
    'ok.so done.It event.target res.data a@example.com ftp://example.com /etc/example.com .env.dev 1.2.3.4',
    'http://example.com:65536/a http://999.1.1.1 https://开头的链接 http://a_b.com',
  ]
  for (const marked of cases) {
    const expected = Array.from(marked.matchAll(/«(.*?)»/g), (match) => match[1])
    t.same(typed(marked.replace(/[«»]/g, '')), expected, marked)
  }
})

t.test('url is the link as typed, made absolute', async (t) => {
  t.same(
    findLinks('Https://Example.com/A example.org/中文').map(({ url }) => url),
    ['https://Example.com/A', 'https://example.org/中文'],
  )
})

t.test('the labelled messages', { skip: absent }, async (t) => {
  for (const { id, text, links } of ['chat', 'public'].flatMap(savedMessages)) t.same(typed(text), links, id)
})

const pieces = [
  ...[
    'http://',
    'https://',
    'www.',
    'example',
    '.com',
    '.py',
    '.中国',
    'a',
    '1',
    '中文',
    'é',
    '😀',
    '\ud83d',
    '```',
    '](',
    ':80',
  ],
  ...'/.?#=@:-_()[]<>|`"\' \n，。',
]

t.test('in any text, links are in order, apart, and slice to their url', async (t) => {
  let found = 0
  const text = fc
    .array(fc.constantFrom(...pieces, 'https://a.com/', ' b.org'), { maxLength: 40 })
    .map((parts) => parts.join(''))
  const holds = (text) => {
    let previousEnd = 0
    for (const { url, start, end } of findLinks(text)) {
      const slice = text.slice(start, end)
      const sound =
        start >= previousEnd && end > start && end <= text.length && !/\s/.test(slice) && slice.isWellFormed()
      if (!sound || ![slice, `https://${slice}`].some((form) => form.toLowerCase() === url.toLowerCase())) return false
      if (!/^https?:$/.test(new URL(url).protocol)) return false
      previousEnd = end
      found++
    }
    return true
  }
  fc.assert(fc.property(text, holds), { seed: 1, numRuns: 5000 })
  t.ok(found > 500, 'the texts held links')
})

t.test('time is linear in the text', async (t) => {
  const cost = (text) => {
    const before = process.cpuUsage()
    findLinks(text)
    const { user, system } = process.cpuUsage(before)
    return (user + system) / 1000
  }
  const units = [
    ...[
      'a.',
      'a',
      'a-',
      '[',
      '[a]',
      '`',
      '` ``',
      'a.com/(',
      'http://',
      'http://a.com/=',
      '<a.com|',
      'a.com.',
      'http://中.',
      'a.com+',
    ],
    ...fc
      .sample(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }), { seed: 2, numRuns: 40 })
      .map((parts) => parts.join('')),
  ]
  // At this length, quadratic work takes many seconds.
  const slow = units.filter((unit) => cost(`x.com ${unit.repeat(120_000 / unit.length)}`) > 1500)
  t.same(slow, [])
})
