import { Application, Assets, BlurFilter, ColorMatrixFilter, Graphics, Sprite, Text, TilingSprite } from 'pixi.js'

/** The application's ticker is left running. */
async function drawStage(...children) {
  const app = new Application()
  await app.init({ width: 128, height: 128, background: '#203040' })
  document.body.appendChild(app.canvas)
  app.stage.addChild(...children)
  app.render()
  return app.canvas
}

async function drawSprites() {
  const [tiles, disc] = await Promise.all(['assets/tiles.png', 'assets/disc.png'].map((url) => Assets.load(url)))
  const negative = new ColorMatrixFilter()
  negative.negative()
  const mask = new Graphics().star(32, 96, 5, 30).fill('white')
  return drawStage(
    new TilingSprite({ texture: tiles, width: 128, height: 48, tileScale: { x: 0.5, y: 0.5 } }),
    new Sprite({ texture: disc, x: 40, y: 40, anchor: 0.5, rotation: 0.5 }),
    new Sprite({ texture: tiles, x: 76, y: 20, scale: 0.7, filters: [negative] }),
    new Sprite({ texture: tiles, y: 64, mask }),
    mask,
    new Graphics({ filters: [new BlurFilter({ strength: 3 })] })
      .roundRect(74, 78, 42, 38, 10)
      .fill('gold')
      .stroke({ width: 4, color: 'crimson' }),
  )
}

async function drawText() {
  await Assets.load({ src: 'assets/icons.ttf', data: { family: 'Test Icons' } })
  const style = { fontFamily: 'Test Icons', fontSize: 48, fill: 'gold' }
  return drawStage(new Text({ text: '\uea60\uea61\n\uea62\uea63', style, x: 8, y: 8 }))
}

export default { sprites: drawSprites, text: drawText }
