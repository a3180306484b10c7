import { addAfterEffect, createRoot, events, extend, useFrame, useLoader } from '@react-three/fiber'
import { createElement, useRef } from 'react'
import * as THREE from 'three'

extend(THREE)

function Box({ onFrame }) {
  const mesh = useRef()
  const map = useLoader(THREE.TextureLoader, 'assets/tiles.png')
  useFrame(() => {
    mesh.current.rotation.set(0.5, 0.7, 0)
    onFrame()
  })
  const children = [createElement('boxGeometry', { args: [3, 3, 3] }), createElement('meshStandardMaterial', { map })]
  return createElement('mesh', { ref: mesh }, ...children)
}

/** The root's render loop is left running. */
async function drawSuspendedTexture() {
  const canvas = document.createElement('canvas')
  const size = { width: 128, height: 128, top: 0, left: 0 }
  const root = await createRoot(canvas).configure({ events, size, gl: { antialias: false } })
  const { promise, resolve } = Promise.withResolvers()
  root.render(
    createElement(
      'group',
      null,
      createElement('directionalLight', { position: [1, 2, 3], intensity: 3 }),
      createElement(Box, { onFrame: () => addAfterEffect(resolve) }),
    ),
  )
  await promise
  return canvas
}

export default { 'suspended-texture': drawSuspendedTexture }
