import pLimit from 'p-limit'
import type sharp from 'sharp'

interface Thumbnail {
  bytes: Buffer
  contentType: 'image/jpeg' | 'image/png'
  /** Of the source, as it is shown: after any rotation that its metadata asks for. */
  width: number
  height: number
}

const maxPixels = 50_000_000
const rasterLoaders = ['Jpeg', 'Png', 'Nsgif', 'Webp', 'Heif'].map((format) => `VipsForeignLoad${format}`)
// sharp works on the thread pool that look-ups, zlib and files also need.
const inTurn = pLimit(2)
let loading: Promise<typeof sharp> | undefined

async function loadSharp(): Promise<typeof sharp> {
  const { default: library } = await import('sharp')
  // Strangers' bytes reach no other decoder: SVG, above all, can name files and take unbounded time.
  library.block({ operation: ['VipsForeignLoad'] })
  library.unblock({ operation: rasterLoaders })
  library.cache(false)
  return library
}

/**
 * Shrinks an image, given as bytes or a file's path, to fit a square of `side` pixels, and drops its metadata.
 * Undefined unless it is a sound JPEG, PNG, GIF, WebP or AVIF of at most 50 megapixels.
 */
export async function makeThumbnail(source: Buffer | string, side = 640): Promise<Thumbnail | undefined> {
  loading ??= loadSharp()
  const open = await loading
  return inTurn(async () => {
    try {
      const image = open(source, { limitInputPixels: maxPixels, failOn: 'error', autoOrient: true })
      const { autoOrient, hasAlpha } = await image.metadata()
      image.resize(side, side, { fit: 'inside', withoutEnlargement: true }).timeout({ seconds: 10 })
      const bytes = await (hasAlpha ? image.png() : image.jpeg({ quality: 80 })).toBuffer()
      return { bytes, contentType: hasAlpha ? 'image/png' : 'image/jpeg', ...autoOrient }
    } catch {
      return undefined
    }
  })
}
