import type { VNode } from 'preact'
import type { FileInfo } from '../../client/index.js'
import { formatBytes } from '../../protocol/units.js'
import { Icon } from '../kit/icon.js'
import { api } from '../session.js'

const maxWidth = 320
const maxHeight = 240
const minSide = 40

export function Files({ files }: { files: FileInfo[] }): VNode {
  return (
    <div class="files row">
      {files.map((file) => (
        <File key={file.id} file={file} />
      ))}
    </div>
  )
}

function File({ file: { id, name, size, image } }: { file: FileInfo }): VNode {
  const url = `${api.url}/api/files/${id}`
  if (!image) {
    return (
      <a class="file line" href={url} download={name}>
        <Icon name="file" />
        <span class="grow">
          <bdi class="clip">{name}</bdi>
          <small>{formatBytes(size)}</small>
        </span>
      </a>
    )
  }
  // Its size is set before it loads, so that nothing moves when it does.
  const scale = Math.min(1, maxWidth / image.width, maxHeight / image.height)
  const side = (length: number): number => Math.max(minSide, Math.round(length * scale))
  return (
    <a class="picture" href={url} target="_blank" rel="noopener" title={name}>
      <img src={`${url}/thumbnail`} alt={name} width={side(image.width)} height={side(image.height)} loading="lazy" />
    </a>
  )
}
