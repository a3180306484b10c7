export { compileLazily } from './compile-lazily.ts'
export { compileProgram } from './compile-program.ts'
