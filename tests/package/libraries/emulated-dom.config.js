const projects = ['jsdom', 'happy-dom'].map((name) => ({ extends: true, test: { name, environment: name } }))

export default { test: { include: ['emulated-dom.check.js'], setupFiles: ['texelith/gl/register'], projects } }
