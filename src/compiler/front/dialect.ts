import type { DialectName } from './interface.ts'
import { type Dimension, matrix, type ResourceType, type Scalar, STRING, type Type, VOID, vector } from './types.ts'

/** The built-in type names and qualifiers of one language. */
export interface Dialect {
  readonly name: DialectName
  readonly types: ReadonlyMap<string, Type>
  /** Contextual keywords that may precede a type. They are identifiers elsewhere. */
  readonly qualifiers: ReadonlySet<string>
  /** Makes the grammar strictly GLSL ES's. These words, which include the types and qualifiers, are never identifiers. */
  readonly keywords?: ReadonlySet<string>
  /** An array size can follow only a declared name, as in GLSL ES 1.00. */
  readonly lacksArrayTypes?: boolean
}

const SIZES = [1, 2, 3, 4]
const splitWords = (text: string) => text.split(' ')

function createResourceType(
  kind: ResourceType['kind'],
  dimension?: Dimension,
  scalar: Scalar = 'float',
  shadow = false,
): Type {
  return { kind, dimension, texel: vector(scalar, shadow ? 1 : 4), shadow }
}

function createHlslTypes(): Map<string, Type> {
  const types = new Map<string, Type>()
  const add = (names: string, type: Type) => {
    for (const name of splitWords(names)) types.set(name, type)
  }
  const scalarNames: [Scalar, string][] = [
    ['float', 'float half fixed double min16float min10float float16_t float32_t'],
    ['int', 'int min16int min12int int32_t'],
    ['uint', 'uint dword min16uint uint32_t'],
    ['bool', 'bool'],
  ]
  for (const [scalar, names] of scalarNames) {
    for (const name of splitWords(names)) {
      add(name, vector(scalar))
      for (const size of SIZES) {
        add(`${name}${size}`, vector(scalar, size))
        for (const rows of SIZES) add(`${name}${rows}x${size}`, matrix(scalar, rows, size))
      }
    }
  }
  add('void', VOID)
  add('string String STRING', STRING)
  add('FLOAT', vector('float'))
  add('DWORD', vector('uint'))
  add('vector VECTOR', vector('float', 4))
  add('matrix MATRIX Matrix', matrix('float', 4, 4))
  add('texture Texture TEXTURE', createResourceType('texture'))
  add('texture1D texture2D Texture1D Texture2D', createResourceType('texture', '2d'))
  add('texture3D Texture3D', createResourceType('texture', '3d'))
  add('textureCUBE TextureCube TextureCUBE', createResourceType('texture', 'cube'))
  add('Texture2DArray', createResourceType('texture', '2d-array'))
  add('sampler SamplerState', createResourceType('sampler'))
  add('SamplerComparisonState', createResourceType('sampler', undefined, 'float', true))
  for (const precision of ['', '_half', '_float']) {
    add(`sampler1D${precision} sampler2D${precision}`, createResourceType('sampler', '2d'))
    add(`sampler3D${precision}`, createResourceType('sampler', '3d'))
    add(`samplerCUBE${precision}`, createResourceType('sampler', 'cube'))
  }
  return types
}

function createGlslTypes(): Map<string, Type> {
  const types = new Map<string, Type>([['void', VOID]])
  const dimensions = Object.entries({ '2D': '2d', '3D': '3d', Cube: 'cube', '2DArray': '2d-array' } as const)
  for (const [prefix, scalar] of Object.entries({ '': 'float', i: 'int', u: 'uint', b: 'bool' } as const)) {
    types.set(scalar, vector(scalar))
    for (const size of SIZES.slice(1)) types.set(`${prefix}vec${size}`, vector(scalar, size))
    if (scalar === 'bool') continue
    for (const [name, dimension] of dimensions)
      types.set(`${prefix}sampler${name}`, createResourceType('sampler', dimension, scalar))
  }
  for (const [name, dimension] of dimensions) {
    if (name !== '3D') types.set(`sampler${name}Shadow`, createResourceType('sampler', dimension, 'float', true))
  }
  for (const columns of SIZES.slice(1)) {
    types.set(`mat${columns}`, matrix('float', columns, columns))
    for (const rows of SIZES.slice(1)) types.set(`mat${columns}x${rows}`, matrix('float', columns, rows))
  }
  return types
}

export const HLSL: Dialect = {
  name: 'hlsl',
  types: createHlslTypes(),
  qualifiers: new Set([
    ...splitWords('const static uniform extern shared volatile inline precise typedef in out inout groupshared'),
    ...splitWords('row_major column_major snorm unorm linear centroid nointerpolation noperspective sample'),
    ...splitWords('point line triangle lineadj triangleadj'),
  ]),
}

export const GLSL: Dialect = {
  name: 'glsl',
  types: createGlslTypes(),
  qualifiers: new Set(splitWords('const uniform in out inout flat smooth centroid invariant lowp mediump highp')),
}

/** Returns the name of `type` in `dialect`. */
export function formatTypeName(type: Type, dialect: Dialect): string {
  if (type.kind === 'array') return `${formatTypeName(type.element, dialect)}[${type.length}]`
  if (type.kind === 'struct') return type.name
  const serialized = JSON.stringify(type)
  for (const [name, candidate] of dialect.types) {
    if (candidate.kind === type.kind && !name.includes('1D') && JSON.stringify(candidate) === serialized) return name
  }
  return type.kind
}
