import { installWebGL } from 'texelith/gl'

installWebGL({ portableMath: true })

// The import follows the installation, since modules compute constants with Math.
export const { default: scenes } = await import('./scenes/three.js')
export { drawScenes } from './draw-scenes.js'
