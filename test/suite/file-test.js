// What a test file gets from `import t from 'tap'` in a worker: a subtest of its own, which ends with the file.
let current

export { current as default }

export function setFileTest(t) {
  current = t
}

/** Node's module resolution hook. */
export function resolve(specifier, context, next) {
  return next(specifier === 'tap' && context.parentURL.endsWith('.test.js') ? import.meta.url : specifier, context)
}
