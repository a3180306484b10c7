// A user's worker, which draws on the OffscreenCanvas of the first message.
self.onmessage = async ({ data: canvas }) => {
  const { scenes } = await import('./portable.js')
  scenes.shadows(canvas)
  postMessage('drawn')
}
