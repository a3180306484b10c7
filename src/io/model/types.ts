import type { Bounds, Draw, Light, Mat4, MeshData, PhongOptions, Vec3Tuple } from '../../scene/types/index.ts'
import type { PbrOptions } from '../pbr/types.ts'
import type { Source } from '../source.ts'

/** A material's kind and the options of the function of that name. Its colors are in linear light. */
export type ModelShading =
  | { readonly shading: 'phong' | 'unlit'; readonly options: PhongOptions }
  | { readonly shading: 'pbr'; readonly options: PbrOptions }

/** A file's material. */
export type ModelMaterial = ModelShading & { readonly name: string }

/** One mesh of a model, with its transform and material. */
export interface ModelPart {
  /** The name of its glTF node or OBJ object. */
  readonly name: string
  readonly mesh: MeshData
  /**
   * From the mesh's coordinates to the file's, in float64. A reader that has float64 positions subtracts
   * `selectOrigin` of their bounds before it rounds them to float32, and stores that translation here.
   */
  readonly world: Mat4
  readonly material: ModelMaterial
}

/** A mesh and its transform. */
export type MeshInstance = Pick<ModelPart, 'mesh' | 'world'>

/** An animation of a model, which `poseModel` and `modelScene` evaluate. */
export interface ModelAnimation {
  readonly name: string
  /** The time of its last keyframe, in seconds. */
  readonly duration: number
}

/** A camera stored in a model. Its aspect ratio is that of the image. */
export interface ModelCamera {
  readonly name: string
  readonly view: Mat4
  readonly near: number
  /** May be infinite in perspective. */
  readonly far: number
  /** The vertical field of view in radians, or half the height of an orthographic view volume. */
  readonly lens: { readonly fovY: number } | { readonly halfHeight: number }
}

/** The result of `loadModel`. */
export interface Model {
  readonly parts: readonly ModelPart[]
  /** A draw for each part, for use in a scene of your own. That scene needs `sort: true` and an sRGB `format`. */
  readonly draws: readonly Draw[]
  readonly bounds: Bounds
  /** The point that `modelScene` translates to (0, 0, 0). It is zero unless the model is too distant for float32. */
  readonly origin: Vec3Tuple
  readonly cameras: readonly ModelCamera[]
  /** The file's lights, for a scene's `lights`. */
  readonly lights: readonly Light[]
  readonly animations: readonly ModelAnimation[]
  /** The names of the material variants, for the `variant` option of `loadModel`. */
  readonly variants: readonly string[]
  /** Set by `poseModel`: geometry that encloses the whole animation, which is framed instead of `parts`. */
  readonly envelope?: readonly MeshInstance[]
  /** Messages about the file's features that were ignored or could not be loaded. */
  readonly warnings: readonly string[]
}

/** The options of `loadModel`. */
export interface LoadModelOptions {
  /**
   * The files that the model refers to, by path, or as the Files of a drop or a file picker. They are tried before
   * the model's directory, and are the only source for a model passed as a Blob or bytes.
   */
  files?: Readonly<Record<string, Source>> | Iterable<File>
  /**
   * A directory, as a path or URL, in whose tree the model may also read. By default a model reads only inside its own
   * directory tree, with symbolic links resolved.
   */
  root?: string | URL
  /** Omits a texture or MTL file that cannot be found, with a warning. By default that is an error. */
  skipMissing?: boolean
  /** The budget for the model's buffers, accessors, meshes, instances and decoded images. Default 4 GiB. */
  maxBytes?: number
  /** A material variant of a glTF, by index or name. Only its maps are decoded. Default: the default materials. */
  variant?: number | string
}

/** What the reader of a format returns. */
export type ModelContents = Pick<Model, 'parts'> &
  Partial<Pick<Model, 'cameras' | 'lights' | 'animations' | 'variants'>>
