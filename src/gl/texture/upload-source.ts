// texImage* and texSubImage* from a TexImageSource.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import { activateContext } from '../core/shared-device.ts'
import { isImageBitmap, readImageSource } from '../image/read-source.ts'
import { checkNoUnpackBuffer, checkUploadArguments, checkUploadDestination, type UploadRequest } from './upload.ts'
import { getRgbaClientFormat, isEmptyBox, writeTexels } from './write-texels.ts'

/** With `usesSourceSize`, the width and height of the request's box are replaced by the source's. */
export function uploadFromSource(
  context: Context,
  sizedRequest: UploadRequest,
  source: TexImageSource,
  usesSourceSize = false,
): void {
  checkNoUnpackBuffer(context)
  const { textures } = context
  const { width, height, data } = readImageSource(source, {
    premultiplyAlpha: textures.unpackPremultiplyAlpha,
    colorSpaceConversion: textures.unpackColorSpaceConversion !== GL.NONE,
    colorSpace: context.unpackColorSpace,
    allowFloats: sizedRequest.type !== GL.UNSIGNED_BYTE,
  })
  // Reading the canvas of another context activates that context.
  activateContext(context)
  const request = usesSourceSize ? { ...sizedRequest, box: { ...sizedRequest.box, width, height } } : sizedRequest
  const { box, is3d } = request
  const address = checkUploadArguments(context, request, true)

  const { skipPixels, skipRows, skipImages, imageHeight } = textures.unpack
  const rowsPerSlice = (is3d && imageHeight) || box.height
  const firstRow = skipRows + (is3d ? skipImages * rowsPerSlice : 0)
  const endRow = firstRow + (box.depth - 1) * rowsPerSlice + box.height
  if (skipPixels + box.width > width || endRow > height || box.depth < 1)
    throwInvalidOperation(
      `the selected pixels end at (${skipPixels + box.width}, ${endRow}), outside the ${width}x${height} source`,
    )
  const image = checkUploadDestination(context, address, request)(true)
  if (isEmptyBox(box)) return

  // The source is flipped first, and the rows are then selected from the result.
  const isReversed = textures.unpackFlipY && !isImageBitmap(source)
  const bytesPerRow = 4 * width * data.BYTES_PER_ELEMENT
  writeTexels(context.device, image, box, {
    data: isReversed
      ? data.subarray(0, 4 * ((height - 1 - firstRow) * width + skipPixels + box.width))
      : data.subarray(4 * (firstRow * width + skipPixels)),
    format: getRgbaClientFormat(image.format, data.BYTES_PER_ELEMENT === 4),
    bytesPerRow,
    bytesPerSlice: bytesPerRow * rowsPerSlice,
    isReversed,
  })
}
