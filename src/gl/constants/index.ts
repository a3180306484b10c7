// Import as `* as GL`. The bundler then inlines each value.

export * from './webgl1.ts'
export * from './webgl2.ts'
