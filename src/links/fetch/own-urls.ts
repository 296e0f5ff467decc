const thisMachine = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/

/** Tells this server's own URLs, which include invitations and hooks, by its public address or where it listens. */
export function ownUrls(publicUrl: string | undefined, localUrl: () => string): (url: URL) => boolean {
  const published = publicUrl ? new URL(`${publicUrl}/`) : undefined
  let local: URL | undefined
  return (url) => {
    if (url.host === published?.host && `${url.pathname}/`.startsWith(published.pathname)) return true
    // The port is not known until the server listens.
    if (!local || local.port === '0') local = new URL(localUrl())
    return url.port === local.port && (url.hostname === local.hostname || thisMachine.test(url.hostname))
  }
}
