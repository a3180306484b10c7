// The version, keywords, reserved words, literals and operators of GLSL ES 1.00 and 3.00.

import { getLocation, throwViolation } from '../diagnostic.ts'
import { type Dialect, GLSL } from '../dialect.ts'
import { parseInteger } from '../syntax/parse-expression.ts'
import type { Token } from '../token.ts'

export type Version = 100 | 300

const ES1_TYPE = /^(void|float|int|bool|[ib]?vec.|mat.|sampler(2D|Cube))$/
const ES1_TYPES = new Map([...GLSL.types].filter(([name]) => ES1_TYPE.test(name)))
const KEYWORDS = 'if else for while do return break continue discard struct true false precision'
const QUALIFIERS = 'const uniform in out inout invariant lowp mediump highp'

function createDialect(types: Dialect['types'], qualifierWords: string, keywordWords: string) {
  const qualifiers = new Set(qualifierWords.split(' '))
  const keywords = new Set([...types.keys(), ...qualifiers, ...keywordWords.split(' ')])
  return { name: 'glsl' as const, types, qualifiers, keywords }
}

export const DIALECTS = {
  100: { ...createDialect(ES1_TYPES, `${QUALIFIERS} attribute varying`, KEYWORDS), lacksArrayTypes: true },
  300: createDialect(GLSL.types, `${QUALIFIERS} layout centroid flat smooth`, `${KEYWORDS} switch case default`),
}

const RESERVED_WORDS = `asm class union enum typedef template this goto inline noinline volatile public static extern
  external interface long short double half fixed unsigned superp input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2
  fvec3 fvec4 sampler1D sampler1DShadow sampler2DRect sampler2DRectShadow sampler3DRect sizeof cast namespace using`
const ES1_RESERVED_WORDS = 'packed switch default flat sampler3D sampler2DShadow'
const ES3_RESERVED_WORDS = `attribute varying coherent restrict readonly writeonly resource atomic_uint noperspective
  patch sample subroutine common partition active filter image1D image2D image3D imageCube iimage1D iimage2D iimage3D
  iimageCube uimage1D uimage2D uimage3D uimageCube image1DArray image2DArray iimage1DArray iimage2DArray uimage1DArray
  uimage2DArray image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow imageBuffer iimageBuffer uimageBuffer
  sampler1DArray sampler1DArrayShadow isampler1D isampler1DArray usampler1D usampler1DArray isampler2DRect
  usampler2DRect samplerBuffer isamplerBuffer usamplerBuffer sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray
  isampler2DMSArray usampler2DMSArray`
const ES1_RESERVED_OPERATORS = '% %= << <<= >> >>= & &= | |= ^ ^= ~'

const RESERVED = {
  100: new Set(`${RESERVED_WORDS} ${ES1_RESERVED_WORDS} ${ES1_RESERVED_OPERATORS}`.split(/\s+/)),
  300: new Set(`${RESERVED_WORDS} ${ES3_RESERVED_WORDS}`.split(/\s+/)),
}

/** The group is the digits of an integer. */
const NUMBERS = {
  100: /^(?:(0[0-7]*|[1-9]\d*|0x[\da-f]+)|(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)$/i,
  300: /^(?:(0[0-7]*|[1-9]\d*|0x[\da-f]+)u?|(?:(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)f?)$/i,
}

/** Checks the tokens of a source file before preprocessing, and returns its version. */
export function checkSourceTokens(tokens: readonly Token[], webglVersion: 1 | 2): Version {
  const maxLength = webglVersion === 1 ? 256 : 1024
  const longToken = tokens.find(({ text }) => text.length > maxLength)
  if (longToken) {
    const excerpt = { ...longToken, text: `${longToken.text.slice(0, 32)}...` }
    throwViolation(excerpt, `the token has ${longToken.text.length} characters, and the limit is ${maxLength}`)
  }
  const [hash, keyword] = tokens
  if (hash?.text !== '#' || keyword?.text !== 'version' || keyword.startsLine) return 100
  const end = tokens.findIndex((token, i) => i > 0 && token.startsLine)
  const operands = tokens.slice(2, end < 0 ? undefined : end)
  const text = operands.map((token) => token.text).join(' ')
  if (text === '100') return 100
  if (text !== '300 es' || webglVersion === 1)
    throwViolation(keyword, `WebGL ${webglVersion} does not support the version '${text}'`)
  if (getLocation(keyword).line > 1) throwViolation(keyword, 'the directive must be on the first line')
  return 300
}

/** Checks the output of the preprocessor. */
export function checkPreprocessedTokens(tokens: readonly Token[], version: Version): void {
  const reserved = RESERVED[version]
  for (const token of tokens) {
    const { kind, text } = token
    if (kind === 'number') {
      const match = NUMBERS[version].exec(text) ?? throwViolation(token, 'invalid number')
      if (version === 300 && match[1] && parseInteger(match[1]) > 0xffffffff)
        throwViolation(token, 'the integer does not fit in 32 bits')
    } else if (kind === 'invalid' || kind === 'string') {
      throwViolation({ ...token, text: `U+${text.charCodeAt(0).toString(16).padStart(4, '0')}` }, 'invalid character')
    } else if (reserved.has(text)) throwViolation(token, `reserved in version ${version}`)
  }
}
