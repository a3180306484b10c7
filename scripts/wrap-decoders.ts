// Wraps the WebAssembly builds of mozjpeg, libwebp, libavif, Basis Universal, Zstandard, Draco and meshoptimizer, from
// development dependencies, as self-contained modules. As published they find their .wasm through the file system or a
// URL, add globals or call `new Function`; wrapped, they need no bundler set-up and nothing of a page's security policy
// but WebAssembly.
import { readFileSync } from 'node:fs'
import { runInNewContext } from 'node:vm'

const readPackageFile = (path: string) => readFileSync(`node_modules/${path}`)
const readPackageText = (path: string) => readPackageFile(path).toString()

/**
 * Returns the last group of `pattern` in `source`. Throws if there is no match, so that no patch is silently skipped.
 */
function findMatch(source: string, pattern: RegExp): string {
  const match = pattern.exec(source)
  if (!match) throw new Error(`wrap-decoders: a decoder's package no longer contains ${pattern}`)
  return match.at(-1) ?? ''
}

function replaceMatch(source: string, pattern: RegExp, replacement: string): string {
  return source.replace(findMatch(source, pattern), () => replacement)
}

/** Wraps `glue` in a function that shadows the Node and browser globals, so that it runs identically in both. */
function isolateGlue(glue: string, factory: string): string {
  return `export function start(options: object): Promise<unknown> {
  let process, window, importScripts, document, require, __filename, __dirname
  const ImageData = function (data, width, height) { return { data, width, height } }
  const globalThis = { Uint8Array, Uint8ClampedArray, Uint16Array, ImageData, Object }
${glue}
  return ${factory}(options)
}`
}

function wrapSquooshGlue(path: string): string {
  let glue = replaceMatch(readPackageText(path), /export default Module;/, '')
  glue = replaceMatch(glue, /new URL\("\w+\.wasm",import\.meta\.url\)\.href/, '""')
  return isolateGlue(glue.replaceAll('import.meta.url', 'globalThis.url'), 'Module')
}

/** Embind builds its argument converters with `new Function`. These closures do the same without it. */
function wrapBasisGlue(path: string): string {
  let glue = replaceMatch(readPackageText(path), /if \(typeof exports === .*$/s, '')
  glue = replaceMatch(
    glue,
    /newFunc\(Function,args\)\(\.\.\.closureArgs\)/,
    `function (...values) {
      const destructors = []
      const wired = values.map((value, i) => argTypes[i + 2].toWireType(destructors, value))
      if (isClassMethodFunc) wired.unshift(argTypes[1].toWireType(destructors, this))
      const result = cppInvokerFunc(cppTargetFunc, ...wired)
      runDestructors(destructors)
      if (returns) return argTypes[0].fromWireType(result)
    }`,
  )
  glue = replaceMatch(
    glue,
    /newFunc\(Function,params\)\(\.\.\.args\)/,
    `(object, method, destructorsRef, pointer) => {
      const values = types.map((type) => type.readValueFromPointer((pointer += type.argPackAdvance) - type.argPackAdvance))
      const result = kind === 1 ? new method(...values) : method.call(...(kind === 0 ? [object] : []), ...values)
      if (!retType.isVoid) return emval_returnValue(retType, destructorsRef, result)
    }`,
  )
  return isolateGlue(glue, 'BASIS')
}

/** Calls `options.checkHeapSize` with the requested size, which `pattern` matches, before the module's memory grows. */
function addHeapCheck(glue: string, pattern: RegExp): string {
  const size = findMatch(glue, pattern)
  return glue.replace(pattern, (statement) => `${statement}options.checkHeapSize(${size});`)
}

/** The Closure Compiler's runtime would install polyfills on the global object. No supported engine needs them. */
function wrapDracoGlue(path: string): string {
  let glue = replaceMatch(readPackageText(path), /typeof exports==="object"&&typeof module.*$/s, '')
  glue = replaceMatch(glue, /\$jscomp\.getGlobal\(this\);/, '{ Object, Reflect, Symbol, Promise };')
  glue = replaceMatch(glue, /\$jscomp\.polyfill=function\([\w,]+\)\{[^}]+\}/, '$jscomp.polyfill=function(){}')
  return isolateGlue(addHeapCheck(glue, /\.length;(\w+)>>>=0;(?=var \w+=\w+\(\);if)/), 'DracoDecoderModule')
}

/** meshoptimizer's loaders keep one instance forever, so only their modules are used, unpacked by their own function. */
function describeMeshoptModule(name: string, file: string, variable: string) {
  const source = readPackageText(`meshoptimizer/${file}`)
  const table = findMatch(source, /var wasmpack = .*?;/s)
  const unpack = findMatch(source, /function unpack\(.*?\n\t\}/s)
  const packed = findMatch(source, new RegExp(`var ${variable} =\\s+('[^']+')`))
  return {
    name,
    directory: 'model',
    credit: `meshoptimizer (${file}), Copyright Arseny Kapoulkine (MIT licence).`,
    license: readPackageText('meshoptimizer/LICENSE.md'),
    wasm: Buffer.from(runInNewContext(`${table}${unpack};unpack(${packed})`)).toString('base64'),
    glue: '',
  }
}

interface Decoder {
  name: string
  /** The subdirectory of src/io that uses it. Default `texture`. */
  directory?: string
  credit: string
  license: string
  wasm: string
  glue: string
}

function listDecoders(): Decoder[] {
  const apache = findMatch(readPackageText('@jsquash/jpeg/LICENSE'), /^.*END OF TERMS AND CONDITIONS/s)
  const describeSquooshDecoder = (
    name: string,
    file: string,
    credit: string,
    codecLicense = readPackageText(`@jsquash/${name}/codec/LICENSE.codec.md`),
  ) => ({
    name,
    credit: `${credit} Built by jSquash from Squoosh (Copyright 2020 Google Inc., Apache License 2.0); its loader is changed.`,
    license: `${codecLicense}\n${readPackageText(`@jsquash/${name}/LICENSE`)}`,
    wasm: readPackageFile(`@jsquash/${name}/codec/dec/${file}.wasm`).toString('base64'),
    glue: wrapSquooshGlue(`@jsquash/${name}/codec/dec/${file}.js`),
  })
  // This package is published without the licenses of its codec.
  const avif = describeSquooshDecoder(
    'avif',
    'avif_dec',
    'libavif, Copyright 2019 Joe Drago, and libaom, Copyright 2016 Alliance for Open Media (BSD licences).',
    readFileSync('scripts/licenses/avif.txt', 'utf8'),
  )
  const basis = 'three/examples/jsm/libs/basis/basis_transcoder'
  return [
    describeSquooshDecoder(
      'jpeg',
      'mozjpeg_dec',
      'mozjpeg, based in part on the work of the Independent JPEG Group (IJG and BSD licences).',
    ),
    describeSquooshDecoder('webp', 'webp_dec', 'libwebp, Copyright 2010 Google Inc. (BSD licence).'),
    { ...avif, glue: addHeapCheck(avif.glue, /HEAPU8\.length;(requestedSize)(?:>>>=0|=requestedSize>>>0);/) },
    {
      name: 'draco',
      directory: 'model',
      credit: 'The Draco decoder, Copyright The Draco Authors (Apache License 2.0); its loader is changed.',
      license: apache,
      wasm: readPackageFile('draco3dgltf/draco_decoder_gltf.wasm').toString('base64'),
      glue: wrapDracoGlue('draco3dgltf/draco_decoder_gltf_nodejs.js'),
    },
    describeMeshoptModule('meshopt', 'meshopt_decoder.mjs', 'wasm_simd'),
    describeMeshoptModule('tangents', 'meshopt_tangents.js', 'wasm'),
    {
      name: 'basis',
      credit:
        'The Basis Universal transcoder, Copyright Binomial LLC (Apache License 2.0), which includes Zstandard; its loader is changed.',
      license: apache,
      wasm: readPackageFile(`${basis}.wasm`).toString('base64'),
      glue: wrapBasisGlue(`${basis}.js`),
    },
    {
      name: 'zstd',
      credit: 'Zstandard, Copyright Yann Collet and Facebook, Inc. (BSD licence), as built for zstddec.',
      license: readPackageText('zstddec/LICENSE'),
      wasm: findMatch(readPackageText('zstddec/dist/zstddec.mjs'), /const wasm = "([^"]+)"/),
      glue: '',
    },
  ]
}

/** Returns [path, contents] pairs: a module for each decoder, and the license file that ships with the package. */
export function wrapDecoders(): [string, string][] {
  const decoders = listDecoders()
  const modules = decoders.map(({ name, directory = 'texture', credit, wasm, glue }): [string, string] => [
    `src/io/${directory}/generated/${name}.ts`,
    `// @ts-nocheck\n/*! ${credit} See THIRD-PARTY-LICENSES.txt. */\nexport const wasm: string = '${wasm}'\n${glue}\n`,
  ])
  const licenses = decoders.map(({ credit, license }) => `${credit}\n\n${license}`).join(`\n\n${'='.repeat(80)}\n\n`)
  return [...modules, ['build/THIRD-PARTY-LICENSES.txt', licenses]]
}
