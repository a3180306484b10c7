import createRegl from 'regl'

/** regl creates the canvas, at the size of its container. */
async function drawInstancedQuads() {
  const container = document.body.appendChild(document.createElement('div'))
  Object.assign(container.style, { width: '128px', height: '128px' })
  const regl = createRegl({ container, extensions: ['ANGLE_instanced_arrays'], attributes: { antialias: false } })
  const image = new Image()
  image.src = 'assets/tiles.png'
  await image.decode()
  const drawQuads = regl({
    vert: `attribute vec2 position; attribute float angle; varying vec2 uv;
      void main() { uv = position; gl_Position = vec4(mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * position * 0.7, 0, 1); }`,
    frag: 'precision mediump float; uniform sampler2D map; varying vec2 uv; void main() { gl_FragColor = texture2D(map, uv); }',
    attributes: { position: [0, 0, 1, 0, 0, 1, 1, 1], angle: { buffer: regl.buffer([0.2, 2.3, 4.4]), divisor: 1 } },
    uniforms: { map: regl.texture({ data: image, min: 'mipmap', mag: 'linear', flipY: true }) },
    primitive: 'triangle strip',
    count: 4,
    instances: 3,
  })
  await new Promise((resolve) =>
    regl.frame(() => {
      regl.clear({ color: [0.1, 0.2, 0.3, 1], depth: 1 })
      drawQuads()
      resolve()
    }),
  )
  return container.querySelector('canvas')
}

export default { 'instanced-quads': drawInstancedQuads }
