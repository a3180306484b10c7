// The interface of npm's `gl` on the browser's WebGL, for the reference image.
module.exports = (width, height, attributes) => {
  const canvas = Object.assign(document.createElement('canvas'), { width, height })
  const gl = canvas.getContext('webgl', { ...attributes, antialias: false })
  gl.getExtension = () => ({ resize: (width, height) => Object.assign(canvas, { width, height }) })
  return gl
}
