import { connect } from '../../dist/client/index.js'

/** Sends messages of uneven heights that begin `1.`, `2.`… in order. It needs the rate limits off. */
export async function fillRoom(url, { token }, room, count) {
  const client = await connect({ url, token })
  const text = (n) => `${n}. ${'The quick brown fox. '.repeat(1 + (n % 9))}${n % 7 === 0 ? '\n**Second** `line`' : ''}`
  const sent = await Promise.all(Array.from({ length: count }, (_, n) => client.send(room.id, { text: text(n + 1) })))
  client.close()
  return sent
}

/**
 * Runs in the page. Scrolls by `pixels` a frame until the history ends, and reports how far a message ever strayed
 * from where that scrolling should have put it, the most rows at once, any break in the numbers, and each frame's time.
 */
export async function scrollThrough(pixels) {
  const view = document.querySelector('.history-view')
  const report = { jump: 0, rows: 0, breaks: 0, frames: [] }
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
  for (;;) {
    const started = performance.now()
    const from = view.scrollTop
    view.scrollTop += pixels
    const rows = [...view.querySelectorAll('[data-seq]')]
    const middle = rows.find((row) => row.offsetTop > view.scrollTop + view.clientHeight / 3) ?? rows.at(-1)
    const top = middle.getBoundingClientRect().top
    if (view.scrollTop === from && !view.querySelector(pixels < 0 ? '.spinner:first-child' : '.spinner:last-child'))
      return report
    await painted()
    report.jump = Math.max(report.jump, Math.abs(middle.getBoundingClientRect().top - top))
    report.rows = Math.max(report.rows, rows.length)
    report.breaks += rows.filter((row, at) => row.dataset.seq - rows[0].dataset.seq !== at).length
    report.frames.push(performance.now() - started)
  }
}
