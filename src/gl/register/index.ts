// The entry texelith/gl/register, for `node --import` and the setup files of test runners.

import { installWebGL } from '../install-webgl.ts'

installWebGL({ portableMath: globalThis.process?.env?.TEXELITH_PORTABLE_MATH === '1' })
