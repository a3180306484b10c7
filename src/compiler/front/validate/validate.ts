import { ShaderError, throwViolation } from '../diagnostic.ts'
import { GLSL } from '../dialect.ts'
import { tokenize } from '../lexer.ts'
import { StrictPreprocessor } from '../preprocess/strict-preprocessor.ts'
import type { TopLevel } from '../syntax/ast.ts'
import { parseFile } from '../syntax/parse-file.ts'
import { Parser } from '../syntax/parser.ts'
import type { Token } from '../token.ts'
import { TranslationUnit } from '../unit.ts'
import { createBuiltInDeclarations, declareBuiltIns, finishBuiltIns } from './built-in-variables.ts'
import { checkDeclaration } from './declarations.ts'
import { checkExpression } from './expressions.ts'
import { listSupportedExtensions } from './extensions.ts'
import { checkCallGraph, checkFunction } from './functions.ts'
import type { ValidationOptions, ValidationResult, ValidShader } from './interface.ts'
import { checkDefaultPrecision } from './qualifiers.ts'
import { getBaseNode } from './resolve-type.ts'
import { checkOutputLocations, checkQualifierStatement, checkUniformBlock } from './stage-interface.ts'
import { checkPreprocessedTokens, checkSourceTokens, DIALECTS } from './tokens.ts'
import { Validator } from './validator.ts'

/** Checks `item`, and returns it in the form that lowering reads. */
function checkItem(validator: Validator, item: TopLevel): TopLevel[] {
  if (item.kind === 'declaration') {
    const variables = checkDeclaration(validator, item).flatMap((symbol, i) =>
      symbol ? [{ ...item.variables[i], qualifiers: symbol.qualifiers }] : [],
    )
    return [{ ...item, variables }]
  }
  if (item.kind === 'precision') checkDefaultPrecision(validator, item)
  else if (item.kind === 'qualifiers') checkQualifierStatement(validator, item)
  else if (item.kind === 'uniform-block') checkUniformBlock(validator, item)
  else if (item.kind === 'function') {
    checkFunction(validator, item)
    const { token } = item
    const type = getBaseNode(item.result)
    if (type.kind === 'struct') return [{ kind: 'declaration', token, type, qualifierList: [], variables: [] }, item]
  }
  return [item]
}

function checkShader(preprocessor: StrictPreprocessor, origin: Token, options: ValidationOptions): ValidShader {
  const { output: tokens, version, enabledExtensions, invariantPragma } = preprocessor
  checkPreprocessedTokens(tokens, version)
  if (invariantPragma && version === 300 && options.stage === 'fragment')
    throwViolation(invariantPragma, 'a fragment shader of version 300 cannot have this pragma')
  const validator = new Validator(options, version, enabledExtensions, checkExpression)
  declareBuiltIns(validator, origin, validator.isWebgl2 || options.extensions.has('WEBGL_draw_buffers'))
  const items = parseFile(new Parser(tokens, origin, DIALECTS[version])).flatMap((item) => checkItem(validator, item))
  if (!validator.overloads.some(({ token, isDefined }) => token.text === 'main' && isDefined))
    throwViolation({ ...origin, text: 'main' }, 'the shader does not define this function')
  checkCallGraph(validator)
  const globals = [...validator.globalScope.symbols.values()].filter((symbol) => symbol.kind === 'variable')
  const listGlobals = (storage: string) => globals.filter(({ qualifiers, block }) => qualifiers.has(storage) && !block)
  const outputs = listGlobals('out')
  if (!validator.isVertex) checkOutputLocations(validator, outputs)
  const builtIns = finishBuiltIns(validator)
  return {
    isValid: true,
    version,
    unit: new TranslationUnit([...createBuiltInDeclarations(validator, builtIns.values()), ...items], GLSL),
    inputs: listGlobals('in'),
    outputs,
    uniforms: listGlobals('uniform'),
    uniformBlocks: validator.uniformBlocks,
    builtIns,
    isAllInvariant: invariantPragma !== undefined,
    enabledExtensions,
  }
}

/** Checks `source` against GLSL ES 1.00 or 3.00 with WebGL's restrictions, including functions that are never called. */
export function validateShader(source: string, options: ValidationOptions): ValidationResult {
  const file = { name: options.stage, text: source, isStrict: true }
  const origin: Token = { kind: 'name', text: '', file, offset: 0, hasLeadingSpace: true, startsLine: true }
  let preprocessor: StrictPreprocessor | undefined
  try {
    const tokens = tokenize({ file })
    const version = checkSourceTokens(tokens, options.webglVersion)
    preprocessor = new StrictPreprocessor(version, listSupportedExtensions(options, version), origin)
    preprocessor.read({ file }, tokens)
    return checkShader(preprocessor, origin, options)
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error
    const { line, fileNumber } = preprocessor?.mapLine(error.line) ?? { line: error.line, fileNumber: 0 }
    return { isValid: false, line, infoLog: `ERROR: ${fileNumber}:${line}: ${error.reason}\n` }
  }
}
