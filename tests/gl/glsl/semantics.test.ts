import { expect, test } from 'vitest'
import { createQuadProgram, createTestContext, drawQuad, readPixel } from '../fixtures.ts'

/** Each case has a name, declarations, and statements that set the int `result`. The uniform `zero` is not constant. */
type Case = [name: string, globals: string, body: string, expected: number]

const COMMON: Case[] = [
  ['a local struct hides a function', 'int f(int a) { return 1; }', 'struct f { int a; }; result = f(7).a;', 7],
  ['a variable hides its struct', 'struct S { int a; };', 'S S = S(3); result = S.a;', 3],
  ['an initializer reads the outer name', 'int a = 2;', 'int a = a + 1; { int a = a * 2; result = a; }', 6],
  ['a return type defines a struct', 'struct S { int a; } f() { return S(4); }', 'S s = f(); result = s.a;', 4],
  ['a local constant sizes an array', 'const int n = 1;', 'const int n = 3; int a[n]; a[2] = 5; result = a[2];', 5],
  [
    "HLSL's words are identifiers",
    'int TRUE = 2, sampler_state = 3;',
    'int line = sampler_state; result = TRUE * line;',
    6,
  ],
  ['a declarator may be empty', 'int;', 'int, a = 8; result = a;', 8],
  ['a continuation splits an operator', '', 'result +\\\n= 1\\\n2;', 12],
  ['#line sets the line and file', '', '\n#line 30 4\nresult = __LINE__ + __FILE__;', 34],
  ['a macro expands on its last line', '\n#define F(a) 10 * a + __LINE__\n', '\n#line 1\nresult = F(__LINE__\n);', 12],
  ['operands evaluate from the left', 'int a = 1; int f() { a = 10; return 2; }', 'result = a + f() + a;', 13],
  [
    'arguments are copied in order',
    'int f(int a, int b) { return 10 * a + b; }',
    'int a = 1; result = f(a++, a++);',
    12,
  ],
  ['a conditional evaluates one branch', '', 'int a = 1; zero == 0 ? a++ : a--; zero == 1 && a++ > 0; result = a;', 2],
  ['a constant reports a limit', '', 'int a[gl_MaxVertexAttribs]; a[15] = gl_MaxVertexAttribs; result = a[15];', 16],
]

const VERSION_100: Case[] = [
  [
    'a function has a name of version 300',
    'int round(int a) { return a + 1; } int layout(int a) { return a; }',
    'result = layout(round(1));',
    2,
  ],
  ['a struct has a name of version 300', 'struct uint { int a; };', 'uint smooth = uint(9); result = smooth.a;', 9],
  ['a function overloads a built-in', 'int abs(int a) { return int(abs(float(a))) + 1; }', 'result = abs(-2);', 3],
  ['a global initializer runs before main', 'int a = zero + 1; int b = a + 1;', 'a = 50; result = b;', 2],
  ['a sequence is constant', 'const int n = (1, 2);', 'result = n;', 2],
]

const VERSION_300: Case[] = [
  ['a length is constant', '', 'int a[3]; int b[a.length() + 1]; result = b.length();', 4],
  [
    'a length through a subscript is constant',
    'struct S { int a[3]; };',
    'S s[2]; int b[s[zero].a.length()]; result = b.length();',
    3,
  ],
  [
    'the operand of length is evaluated',
    'int a; int[2] f() { a++; return int[](0, 0); }',
    'result = f().length(); result += a;',
    3,
  ],
  ['a subscript is evaluated once', '', 'int a[2] = int[](1, 5), i = zero; a[i++] += 2; result = 10 * a[0] + i;', 31],
  [
    'a case falls through a declaration',
    '',
    'switch (zero) { case 0: int a = 4; default: a++; case 1: result = a; }',
    5,
  ],
  [
    'a switch continues its loop',
    '',
    'for (int i = 0; i < 4; i++) { switch (i) { case 1: continue; } result += i; }',
    5,
  ],
  ['a condition declares a variable', '', 'while (bool b = result < 3) result += int(b);', 3],
  ['an unsigned label matches', '', 'switch (uint(zero - 1)) { case 0xffffffffu: result = 1; }', 1],
]

function runCase(version: 1 | 2, globals: string, body: string): number {
  const gl = createTestContext(version, { width: 1, height: 1 })
  const header = version === 1 ? '#define color gl_FragColor\n' : '#version 300 es\nout highp vec4 color;'
  createQuadProgram(
    gl,
    `${header} precision highp float; uniform int zero; ${globals}
    void main() { int result = 0; { ${body} } color = vec4(result) / 255.0; }`,
  )
  drawQuad(gl)
  return readPixel(gl)[0]
}

test.each([...COMMON, ...VERSION_100])('version 100: %s', (_, globals, body, expected) => {
  expect(runCase(1, globals, body)).toBe(expected)
})

test.each([...COMMON, ...VERSION_300])('version 300: %s', (_, globals, body, expected) => {
  expect(runCase(2, globals, body)).toBe(expected)
})
