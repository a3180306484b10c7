/** The block encodings. sRGB formats use the same encoding as linear ones, and ETC1 is a subset of `Etc2Rgb`. */
export const enum BlockFormat {
  Bc1 = 0,
  Bc2 = 1,
  Bc3 = 2,
  Bc4 = 3,
  Bc4Signed = 4,
  Bc5 = 5,
  Bc5Signed = 6,
  Bc6h = 7,
  Bc6hSigned = 8,
  Bc7 = 9,
  Etc2Rgb = 10,
  Etc2PunchThrough = 11,
  Etc2Rgba = 12,
  EacR = 13,
  EacRSigned = 14,
  EacRg = 15,
  EacRgSigned = 16,
  /** BC1 whose transparent texels are opaque black. */
  Bc1Opaque = 17,
}

export function getBlockBytes(format: BlockFormat): usize {
  // biome-ignore format: a list of names
  switch (format) {
    case BlockFormat.Bc1: case BlockFormat.Bc4: case BlockFormat.Bc4Signed: case BlockFormat.Etc2Rgb:
    case BlockFormat.Etc2PunchThrough: case BlockFormat.EacR: case BlockFormat.EacRSigned: case BlockFormat.Bc1Opaque:
      return 8
    default:
      return 16
  }
}
