import type { VNode } from 'preact'

const ring = 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0'

/** Strokes on a 24 by 24 grid. */
const paths = {
  alert: `${ring}M12 7.5v5M12 16.2v.1`,
  archive: 'M3.5 4.5h17v4h-17zM5 8.5v11h14v-11M10 12.5h4',
  back: 'M14.5 5.5 8 12l6.5 6.5',
  bot: 'M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3M12 8V4M9 13v2M15 13v2',
  chat: 'M7 4h10a4 4 0 0 1 4 4v7a4 4 0 0 1-4 4H3V8a4 4 0 0 1 4-4M8 9.5h8M8 13.5h5',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  clip: 'm20 11.5-7.7 7.7a5 5 0 0 1-7-7l8-8a3.3 3.3 0 0 1 4.7 4.7l-8 8a1.6 1.6 0 0 1-2.3-2.3L15 7.3',
  close: 'm6 6 12 12M18 6 6 18',
  compass: `${ring}m-5.5-3.5-2 5-5 2 2-5z`,
  copy: 'M10 8h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-8a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2M4 15V6a2 2 0 0 1 2-2h9',
  down: 'M12 5v14m-6-6 6 6 6-6',
  edit: 'm4 20 1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5l-11 11zM14 6.5l3.5 3.5',
  file: 'M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zv5h5',
  hash: 'M10 4 8 20M16 4l-2 16M5 9h15M4 15h15',
  info: `${ring}M12 11.5v5M12 7.8v.1`,
  key: 'M12 15.5a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.8 12.2 20 3m-3.5 3.5 3 3',
  leave: 'M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4m0-8h11m-4-4 4 4-4 4',
  link: 'm11 6.5 1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11m3 3.5 5-5',
  lock: 'M7 11h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2m1 0V8a4 4 0 0 1 8 0v3',
  mirror: 'M4 8h15m-4-4 4 4-4 4M20 16H5m4-4-4 4 4 4',
  more: 'M5 11.5v1M12 11.5v1M19 11.5v1',
  people:
    'M13 8a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0M3 20a6.5 5.5 0 0 1 13 0m.5-15a3.5 3.5 0 0 1 0 6m2 4.5A6 6 0 0 1 21 20',
  person: 'M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M4.5 20.5a7.5 5.5 0 0 1 15 0',
  pin: 'M8 3h8M9.5 3v6L6 13v2h12v-2l-3.5-4V3M12 15v6',
  plus: 'M12 5v14M5 12h14',
  reply: 'M9 5 4 10l5 5m-5-5h10a6 6 0 0 1 6 6v3',
  retry: 'M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 4v4.5h-4.5',
  search: 'M18 11a7 7 0 1 1-14 0 7 7 0 0 1 14 0m-2 5 4.5 4.5',
  send: 'M12 19V5m-6 6 6-6 6 6',
  settings: 'M4 7h9m4 0h3M4 17h3m4 0h9M17 7a2 2 0 1 1-4 0 2 2 0 0 1 4 0m-6 10a2 2 0 1 1-4 0 2 2 0 0 1 4 0',
  shield: 'm12 3 8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z',
  smile: `${ring}M8.5 14.5a4.5 4.5 0 0 0 7 0M9 9.5v.5M15 9.5v.5`,
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
}
export type IconName = keyof typeof paths

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  )
}
