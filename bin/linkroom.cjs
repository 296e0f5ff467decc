#!/usr/bin/env node
// DNS look-ups may use half of the thread pool, so with Node's four threads two stalled names would hold up every
// other link and mirror. The size is read at the pool's first use, which is why this file is not an ES module.
process.env.UV_THREADPOOL_SIZE ??= '64'
import('../dist/command/main.js')
