import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { createCanvas } from 'texelith/gl'
import { expect, test, vi } from 'vitest'
import { useTempDirectory } from '../../support/temp-directory.ts'
import { useInstalledWebGL, waitForEvent } from './fixtures.ts'

useInstalledWebGL()
const directory = useTempDirectory()

test('each listener of a load event is called once, in a later task', async () => {
  const [first, second, third] = [vi.fn(), vi.fn(), vi.fn()]
  window.addEventListener('load', first)
  document.addEventListener('DOMContentLoaded', second)
  expect(first).not.toHaveBeenCalled()
  await setImmediate()
  window.onload = third
  await setImmediate()
  expect([first, second, third].map(({ mock }) => mock.calls.length)).toEqual([1, 1, 1])
})

test('observers report the elements that are still observed', async () => {
  const [canvas, other] = [createCanvas(20, 10), createCanvas()]
  const [onResize, onIntersection] = [vi.fn(), vi.fn()]
  const observer = new ResizeObserver(onResize)
  for (const element of [canvas, other]) observer.observe(element)
  observer.unobserve(other)
  new IntersectionObserver(onIntersection).observe(canvas)
  await setImmediate()
  const entry = { contentRect: { width: 20 }, devicePixelContentBoxSize: [{ inlineSize: 20, blockSize: 10 }] }
  expect(onResize.mock.calls).toMatchObject([[[entry], observer]])
  expect(onIntersection.mock.calls[0][0]).toMatchObject([{ isIntersecting: true }])
})

test('the computed style is the inline style and the layout size, and no media query matches', () => {
  const canvas = createCanvas(20, 10)
  canvas.style.paddingLeft = '3px'
  const style = getComputedStyle(canvas)
  expect([style.getPropertyValue('padding-left'), style.width]).toEqual(['3px', '20px'])
  expect(matchMedia('(pointer: fine)').matches).toBe(false)
})

test("a percentage is of the parent's size", () => {
  const parent = document.createElement('div')
  const canvas = parent.appendChild(createCanvas())
  parent.style.width = '40px'
  Object.assign(canvas.style, { width: '50%', height: '100%' })
  expect([canvas.clientWidth, canvas.clientHeight]).toEqual([20, innerHeight])
})

test('classes and siblings', () => {
  const [parent, first, second, third] = Array.from({ length: 4 }, () => document.createElement('div'))
  parent.prepend(first, second)
  expect([first.nextSibling === second, second.nextSibling]).toEqual([true, null])
  parent.replaceChild(third, first)
  third.classList.add('a', 'b', 'a')
  expect([third.classList.toggle('a'), third.className, first.parentNode]).toEqual([false, 'b', null])
  expect(parent.querySelector('div.b')).toBe(parent.firstChild)
})

test('a clone has the attributes, the style and the size, and the children only if it is deep', () => {
  const parent = Object.assign(document.createElement('div'), { id: 'a' })
  parent.appendChild(createCanvas(20, 10)).style.width = '40px'
  expect(parent.cloneNode()).toMatchObject({ tagName: 'DIV', id: 'a', firstChild: null })
  const { firstChild } = parent.cloneNode(true)
  expect(firstChild).toMatchObject({ tagName: 'CANVAS', width: 20, height: 10, clientWidth: 40 })
  expect(firstChild).not.toBe(parent.firstChild)
})

test('an svg element has its class', () => {
  expect(document.createElementNS('http://www.w3.org/2000/svg', 'svg')).toBeInstanceOf(window.SVGSVGElement)
})

test('localStorage stores strings in memory', () => {
  localStorage.setItem('key', 1 as never)
  expect([localStorage.getItem('key'), localStorage.key(0), localStorage.getItem('other')]).toEqual(['1', 'key', null])
  localStorage.removeItem('key')
  expect(localStorage.length).toBe(0)
})

test.each([
  ['readAsText', 'abc'],
  ['readAsDataURL', 'data:text/plain;base64,YWJj'],
  ['readAsArrayBuffer', Uint8Array.of(97, 98, 99).buffer],
] as const)('FileReader.%s', async (method, expected) => {
  const reader = new FileReader()
  reader[method](new Blob(['abc'], { type: 'text/plain' }))
  await waitForEvent(reader, 'load')
  expect(reader.result).toEqual(expected)
})

test('a font that cannot be read rejects with its URL, and does not block document.fonts.ready', async () => {
  const face = new FontFace('Absent', `url("${join(directory, 'absent.ttf')}") format("truetype")`)
  document.fonts.add(face)
  await document.fonts.ready
  expect([face.status, document.fonts.check('10px Absent')]).toEqual(['error', false])
  await expect(document.fonts.load('10px Absent')).rejects.toThrow('absent.ttf: 404')
})

function startWorker(source: string, options?: WorkerOptions): Worker {
  const url = URL.createObjectURL(new Blob([source]))
  const worker = new Worker(url, options)
  URL.revokeObjectURL(url)
  return worker
}

test.each(['classic', 'module'] as const)('a %s worker gets a transferred buffer at once', async (type) => {
  const worker = startWorker('onmessage = ({ data }) => postMessage([name, data], [data.buffer])', { type, name: 'a' })
  const bytes = Uint8Array.of(7)
  worker.postMessage(bytes, [bytes.buffer])
  expect(bytes.length).toBe(0)
  expect(await waitForEvent(worker, 'message')).toMatchObject({ data: ['a', Uint8Array.of(7)] })
  worker.terminate()
})

test('a classic worker imports scripts relative to its own, and does not look like Node', async () => {
  // Scripts outside the working directory are readable only there.
  const scriptDirectory = join(directory, 'node_modules')
  mkdirSync(scriptDirectory)
  writeFileSync(join(scriptDirectory, 'imported.js'), 'var types = [typeof process, typeof require, typeof module]')
  writeFileSync(join(scriptDirectory, 'worker.js'), 'importScripts("imported.js"); postMessage(types)')
  const worker = new Worker(join(scriptDirectory, 'worker.js'))
  expect(await waitForEvent(worker, 'message')).toMatchObject({ data: Array(3).fill('undefined') })
  worker.terminate()
})

test.each([
  ['in the script', () => startWorker('throw new Error("in the script")')],
  ['in the listener', () => startWorker('onmessage = () => { throw new Error("in the listener") }')],
  ['absent.js: 404', () => new Worker('absent.js')],
])("a worker's error becomes an event: %s", async (text, createWorker) => {
  const worker = createWorker()
  worker.onerror = (event) => event.preventDefault()
  worker.postMessage(null)
  expect(await waitForEvent(worker, 'error')).toHaveProperty('message', expect.stringContaining(text))
  worker.terminate()
})
