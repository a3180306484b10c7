/** Draws each of `scenes`, and returns their PNG data: URLs by name. A scene is a function that returns its canvas. */
export async function drawScenes(scenes, names = Object.keys(scenes)) {
  const images = {}
  for (const name of names) images[name] = (await scenes[name]()).toDataURL()
  return images
}
