// Jest's jsdom environment lacks these globals, and bundled libraries read them at load. So the build imports them from
// this module wherever they are used.

export const { TextDecoder, TextEncoder } = globalThis.TextDecoder ? globalThis : process.getBuiltinModule('node:util')
