// Which local files the emulated page may read. URLs come from models and from other code in the process, so a
// reference such as `../../.ssh/id_rsa` must not reach a secret.

const ASSET_EXTENSION =
  /\.(a?png|jpe?g|webp|avif|gif|bmp|svg|tga|tiff?|hdr|exr|dds|ktx2?|basis|pvr|cube|gl(tf|b)|bin|drc|obj|mtl|fbx|stl|ply|dae|3ds|3mf|usd[acz]?|vrm|babylon|splat|spz|glsl|vert|frag|vs|fs|fx|ttf|otf|woff2?|fnt|wasm)$/i

export const READABLE_FILES_RULE =
  'only images, models, shaders and fonts are read from hidden paths and from outside the working directory and node_modules'

/** A missing file is classified by its name. */
function resolveLinks(path: string): string {
  const { existsSync, realpathSync } = process.getBuiltinModule('node:fs')
  return existsSync(path) ? realpathSync(path) : path
}

export function isReadable(fileUrl: URL): boolean {
  const { relative, isAbsolute, sep } = process.getBuiltinModule('node:path')
  const path = resolveLinks(process.getBuiltinModule('node:url').fileURLToPath(fileUrl))
  if (ASSET_EXTENSION.test(path) || path.split(sep).includes('node_modules')) return true
  const relativePath = relative(resolveLinks(process.cwd()), path)
  return !isAbsolute(relativePath) && !relativePath.split(sep).some((segment) => segment.startsWith('.'))
}
