import type { ComponentChildren, VNode } from 'preact'
import { href } from '../router.js'
import { common } from '../wording/common.js'
import { Icon } from './icon.js'

/** Leads back to the room list on a phone, where the list and the page do not fit side by side. */
export function BackLink(): VNode {
  return (
    <a class="button quiet square back" href={href()} aria-label={common.back}>
      <Icon name="back" />
    </a>
  )
}

interface PageProps {
  title: string
  tabs?: readonly { label: string; href: string; current: boolean }[]
  children: ComponentChildren
}

/** Fills the space beside the room list. */
export function Page({ title, tabs, children }: PageProps): VNode {
  return (
    <main class="page">
      <header class="bar">
        <BackLink />
        <h1>{title}</h1>
      </header>
      {tabs && (
        <nav class="tabs" aria-label={title}>
          {tabs.map((tab) => (
            <a key={tab.href} href={tab.href} aria-current={tab.current && 'page'}>
              {tab.label}
            </a>
          ))}
        </nav>
      )}
      <div class="page-scroll">
        <div class="page-body">{children}</div>
      </div>
    </main>
  )
}

interface SectionProps {
  title: string
  hint?: string
  actions?: ComponentChildren
  children?: ComponentChildren
}

export function Section({ title, hint, actions, children }: SectionProps): VNode {
  return (
    <section class="section">
      <header>
        <div>
          <h2>{title}</h2>
          {hint && <p class="muted">{hint}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </section>
  )
}
