import createContext from 'texelith/gl'
import drawTriangle from '../gl-program.cjs'

export default { import: () => drawTriangle(createContext), require: () => drawTriangle() }
