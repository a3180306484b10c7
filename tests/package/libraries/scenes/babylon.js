import {
  ArcRotateCamera,
  DirectionalLight,
  Engine,
  HDRCubeTexture,
  MeshBuilder,
  PBRMaterial,
  Scene,
  ShadowGenerator,
  StandardMaterial,
  Texture,
  Vector3,
} from '@babylonjs/core'

/** The engine's render loop is left running. */
async function drawPbrWithShadows() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 128, height: 128 })
  const engine = new Engine(canvas)
  const scene = new Scene(engine)
  scene.environmentTexture = new HDRCubeTexture('assets/sky.hdr', scene, 16)
  new ArcRotateCamera('camera', -1.2, 1.1, 5, new Vector3(0, 0.5, 0), scene).attachControl()
  const light = new DirectionalLight('light', new Vector3(1, -2, 0.5), scene)
  light.position.set(-3, 6, -1.5)
  const sphere = MeshBuilder.CreateSphere('sphere', { diameter: 1.8, segments: 12 }, scene)
  sphere.position.y = 1
  const albedoTexture = new Texture('assets/tiles.png', scene)
  sphere.material = Object.assign(new PBRMaterial('pbr', scene), { albedoTexture, metallic: 0.4, roughness: 0.3 })
  const ground = MeshBuilder.CreateGround('ground', { width: 5, height: 5 }, scene)
  ground.material = Object.assign(new StandardMaterial('ground', scene), { diffuseTexture: albedoTexture })
  ground.receiveShadows = true
  new ShadowGenerator(256, light).addShadowCaster(sphere).usePercentageCloserFiltering = true
  await scene.whenReadyAsync(true)
  engine.runRenderLoop(() => scene.render())
  await new Promise((resolve) => engine.onEndFrameObservable.addOnce(resolve))
  return canvas
}

export default { 'pbr-shadows': drawPbrWithShadows }
