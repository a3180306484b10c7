// Pairs of shaders that differ in one rule. In each line, `«a¦b»` is `a` in the valid shader and `b` in the invalid
// one, text after `@` is the body of main, `¶` is a line break, and text after `→` is part of the expected error.

export interface ShaderCase {
  readonly source: string
  readonly stage: 'vertex' | 'fragment'
  readonly webglVersion: 1 | 2
  readonly extensions: readonly string[]
  /** Part of the info log. Absent for a valid shader. */
  readonly error?: string
}

const COMMON = String.raw`
float «a¦gl_a»; → reserved
float «awebgl_¦_webgl_a»; → reserved
float «a_b¦a__b»; → reserved
float «cbuffer¦class»; → reserved
float «TRUE¦true»; → keyword
float «a /* é$" */¦é»; → invalid character
float«${'\v'}¦${'\u00a0'}»a; → invalid character
@int a; a+«\¦\ »¶+; → invalid character
@«010 + 0x1F¦09»; → invalid number
@«1e3¦1f»; → invalid number
void f() {}«¦;» → expected a declaration
struct S { float a;«¦;» }; → expected
@float«, a¦ 1»; → expected
float sampler_state; @float a = «sampler_state¦{ 1.0 }»; → syntax error
@float a = «float(1)¦(float) 1»; → expected
#define «A¦GL_A» 1¶ → reserved
#undef «GL_A¦GL_ES»¶ → predefined
#define A(x, «y¦x») 1¶ → duplicate
#define A 1¶#define A «1¦2»¶ → different definition
#define A(x, y) x «¦##» y¶A(int, b); → invalid character
#if «defined(A)¦A»¶#endif¶ → not defined
#define D «1¦defined A»¶#if D¶#endif¶ → cannot generate
#if «1 || ¦»1 / 0¶#endif¶ → cannot be 0
#if 1 << «31¦32»¶#endif¶ → cannot be 32
#if «1¦1 ? 1 : 0»¶#endif¶ → preprocessor expression
#if 1«¦.0»¶#endif¶ → preprocessor expression
#if 0¶#else« ¦ a»¶#endif¶ → end of the directive
#ifdef A«¦ B»¶#endif¶ → end of the directive
#if «0¦1»¶#include "a"¶#endif¶ → invalid directive
#if 0xffffffff «!=¦==» -1¶#error wrapped¶#endif¶ → wrapped
#line 20 3¶#if __LINE__ «!=¦==» 20 || __FILE__ != 3¶#error here¶#endif¶ → 3:21: #error here
#if «!¦»GL_ES || !GL_FRAGMENT_PRECISION_HIGH¶#error predefined¶#endif¶ → predefined
#pragma optimize(«off¦no»)¶ → 'on' or 'off'
«¦#version 100»¶ → must precede
^#extension GL_unknown : «enable¦require»¶^ → not supported
^#extension all : «warn¦enable»¶^ → invalid behavior
@float x = «1.0¦1»; → cannot initialize
@«1.0¦1» + 1.0; → cannot take
@mat2(1) * «vec2¦vec3»(1); → cannot multiply
@!«true¦1»; → cannot convert
@«int¦bool» a; a++; → wrong operand types
@vec2 v; mat2 m; «v *= m¦m *= v»; → wrong operand types
@true ? 1 : «2¦2.0»; → wrong operand types
struct S { int a; }; @S s; true ? «s.a : s.a¦s : s»; → wrong operand types
@if («true¦1») {} → must be a 'bool'
@vec3(«1, 2, 3¦1, 2»); → needs 3 components
@mat3(mat2(1)«¦, vec4(1), 1»); → only argument
struct S { int a; }; @S(«1¦1.0»); → cannot convert
@vec2 v; v.«yx¦xx» = v; → l-value
@vec2 v; v.«y¦z»; → no member
@«vec2¦float» v; v.x; → no member
uniform float u; @u«¦ = 1.0»; → l-value
void f(«in¦out» float x) {} @f(1.0); → l-value
void f(«in¦const in» float x) { x = 1.0; } → l-value
uniform float u; @«¦const» float x = u; → constant initializer
@const int a« = 1¦»; → constant initializer
uniform float u«¦ = 1.0»; → cannot have an initializer
float a[«1 + 1¦1 - 1»]; → cannot have 0 elements
float a[«2¦2.0»]; → constant integer
float a[2]«¦[2]»; → arrays as elements
@float a[2]; a[«1¦2»]; → outside 0 to 1
@float a[2]; a[int(«sin¦exp»(1.0))]; → outside 0 to 1
struct S { mat2 m; }; const S s = S(mat2(1, 2, 3, 4)); @float a[3]; a[int(s.m[«0¦1»].y)]; → index 4
«uniform¦» sampler2D s; → must be a uniform
uniform sampler2D s, t; @s«¦ == t»; → wrong operand types
void f(«in¦out» sampler2D s) {} → output parameter
«float¦void» a; → void
«highp int¦highp bool» a; → cannot have a precision
precision lowp «int¦vec2»; → default precision
«const highp¦highp const» int a = 1; → out of order
@«const¦uniform» int a = 1; → invalid qualifier
struct S { «highp¦const» int a; }; → invalid qualifier
struct S { int a, «b¦a»; }; → duplicate field
struct T { int a; }; struct S { «T¦struct U { int a; }» b; }; → cannot define a struct
struct A { int a; }; struct B { A a; }; struct C { B a; }; struct D { C a; }; struct E { «C¦D» a; }; → nested more than 4
@int a; «{ int a; }¦int a;» → redefinition
void f(int a) { «{ int a; }¦int a;» } → redefinition
@for (int i = 0; i < 2; i++) { «{ int i; }¦int i;» } → redefinition
@if (true) int a; «¦a;» → undeclared
«int a; void f() { a; }¦void f() { a; } int a;» → undeclared
float f(float x) { return x; } @struct f { int a; }; f(«1¦1.0»).a; → cannot convert
@float «a¦sin»; sin(1.0); → expected a function
void f() { «¦f();» } → recursion
void f(); void g() { f(); } void f() { «¦g();» } → recursion
void f(); void g() { «¦f();» } → no definition
void f(); void f() {} «¦void f() {}» → redefinition
void f(int a); void f(«in¦out» int a) {} → differ
«void¦int» main(); → void main()
float f() { «return 1.0;¦» } → does not return
float f() { return «1.0¦1»; } → returns 'float'
void g() {} void f() { return «¦g()»; } → returns 'void'
float «sine¦sin»(float x) { return x; } → built-in
@«return¦break»; → outside a loop
float f() { return 1.0; } float a = «sin(1.0)¦f()»; → user function
@clamp(vec2(0), «vec2(0)¦0.0», vec2(1)); → no matching
@lessThan(«vec2(0), vec2(1)¦0.0, 1.0»); → no matching
@«dot¦toString»(1.0, 1.0); → no matching
@const int a = gl_Max«VertexAttribs¦Lights»; → undeclared`

const VERSION_100 = `
@int «case, layout, uint, smooth¦switch»; → reserved
@1 «/¦%» 2; → reserved
@1.0«¦f»; → invalid number
@1«¦u»; → invalid number
@float«¦[2]» a; → expected
void f(float«[2]¦[]») {} → needs a size
@float a[2], b[2]; «a[0] = b[0]¦a = b»; → wrong operand types
struct S { int a«¦[1]»; }; @S s; s == s; → wrong operand types
@float a[2]; a«¦.length()»; → only method
@const int a = (1, «2¦2.0»); → cannot initialize
void f(); «¦void f();» → redefinition
float sin(«int¦float» x) { return 1.0; } → built-in
«mat2 transpose(mat2 m) { return m; }¦» @transpose(mat2(1)); → no matching
@abs(«1.0¦1»); → no matching
uniform float u; varying float v; float a = «u¦v»; → global initializer
float a; float b = a«¦++»; → global initializer
varying «vec2¦ivec2» v[2]; → cannot be
«varying¦in» float v; → invalid qualifier
@«for (int i = 0; i < 1; i++)¦while (false)» {} → only for loops
@int i; for («int ¦»i = 0; i < 1; i++) {} → must declare
uniform int u; @for (int i = «0¦u»; i < 1; i++) {} → constant initializer
uniform int u; @for (int i = 0; i < «1¦u»; i++) {} → loop condition
@for (float i = 1.0; i < 9.0; i «+=¦*=» 2.0) {} → loop expression
@for (int i = 0; i < 2; i++) i«¦++»; → loop index
void f(«in¦inout» int a) {} @for (int i = 0; i < 2; i++) f(i); → loop index
@int j; float a[4]; for (int i = 0; i < 2; i++) a[2 * «i¦j»]; → loop indices`

const VERSION_300 = `
@int «packed¦sample»; → reserved
@int «shared¦layout»; → keyword
@«4294967295u¦4294967296u»; → 32 bits
@«ivec2(1) << 1u¦1 << ivec2(1)»; → wrong operand types
@abs(«1¦1u»); → no matching
@float a; modf(1.0, «a¦1.0»); → l-value
uniform sampler2D s; @«texture¦texture2D»(s, vec2(0)); → no matching
float «texture2D¦sin»(int x) { return 1.0; } → built-in
uniform «lowp¦» sampler3D s; → no precision
uniform highp sampler«2DShadow¦CubeShadow» s; @textureLod(s, «vec3¦vec4»(0), 0.0); → no matching
uniform sampler2D s; @textureOffset(s, vec2(0), ivec2(-8, «7¦8»)); → outside -8 to 7
uniform sampler2D s; uniform ivec2 u; @texelFetchOffset(s, u, 0, «ivec2(0)¦u»); → must be constant
struct S { sampler2D s; int a; }; uniform S u[2]; uniform sampler2D s[2]; uniform int i; @«u[i].a¦s[i]»; → must be constant
@float[] a = float[](1.0, 2.0); float b[a.length()]; b[«1¦2»]; → outside 0 to 1
@float a[2] = float[2](1.0«, 2.0¦»); → takes 2 arguments
@«¦const» int a = (1, 2); → constant initializer
@int a[1]; 1, a«[0]¦»; → wrong operand types
uniform float u; float a = «1.0¦u»; → constant expression
@while («bool b = false¦int b = 0») {} → only a 'bool'
@switch («1¦1.0») {} → scalar integer
@switch (1) { case «1¦1u»: break; } → label must be
@switch (1) { case 1: case «2¦1»: break; } → duplicate
@switch (1) { default: «break;¦» } → last label
@switch (1) { case 1: «break¦continue»; } → outside a loop
int a;¶«¦#extension all : warn»¶ → must precede
layout(«std140¦shared») uniform; → invalid layout
«¦layout(location = 0)» uniform int a; → invalid qualifier
uniform B { layout(«row_major¦std140») mat2 a; }; → invalid layout
uniform B { «bool¦sampler2D» a; }; → cannot contain a sampler
uniform B { int a; } «b¦B»; → redefinition
uniform B { int a; } b; @b«.a¦»; → no value
uniform B { int a; } b[2]; uniform int i; @b[«1¦i»].a; → must be constant`

const VERTEX_100 = `
attribute «mat2 a¦vec2 a[2]»; → cannot be
attribute float a; @a«¦ = 1.0»; → l-value
@«return¦discard»; → only a fragment shader
@«gl_Position¦gl_FragCoord»; → undeclared
uniform float u[2]; uniform int i; @float a[2]; «u¦a»[i]; → loop indices
uniform sampler2D s; @texture2D«Lod¦»(s, vec2(0), 0.0); → no matching
attribute float a; invariant «gl_Position¦a»; → can be invariant`

const FRAGMENT_100 = `
«varying¦attribute» float a; → invalid qualifier
varying float v; @v«¦ = 1.0»; → l-value
uniform float u[2]; uniform int i; @u[«1¦i»]; → loop indices
uniform sampler2D s; @texture2D«¦Lod»(s, vec2(0), 0.0); → no matching
@gl_FragData[0]; «¦gl_FragColor;» → both
@gl_FragData[«0¦1»]; → outside 0 to 0
invariant «gl_FragCoord¦gl_FrontFacing»; → can be invariant`

const VERTEX_300 = `
in «ivec2¦bvec2» a; → cannot be
«flat¦» out int a; → must be flat
«flat centroid¦centroid flat» out float a; → out of order
out struct S { float a«¦[2]»; } s; → cannot be
layout(location = 1) «in¦out» float a; → invalid qualifier
layout(location = «15¦16») in float a; → exceeds the limit
layout(location = 1) in float a«¦, b»; → only one variable
@gl_VertexID«¦++»; → l-value
@«abs¦dFdx»(1.0); → no matching`

const FRAGMENT_300 = `
out «vec2¦mat2» a; → cannot be
invariant «out¦in» float a; → invalid qualifier
layout(location = 0) out float a; «layout(location = 1)¦» out float b; → must have a location
layout(location = 0) out float a[2]; layout(location = «2¦1») out float b; → conflicts
layout(location = «1¦100») out float a; → exceeds the limit
out float a[2]; uniform int i; @a[«1¦i»]; → must be constant
@«gl_FragDepth¦gl_FragColor»; → undeclared
#pragma STDGL invariant(«none¦all»)¶ → cannot have this pragma`

const FRAGMENT_EXTENSIONS_100 = `
«#extension GL_OES_standard_derivatives : enable¦»¶@fwidth(1.0); → no matching
#extension GL_EXT_frag_depth : «enable¦disable»¶@gl_FragDepthEXT = 1.0; → must precede
«#extension GL_EXT_shader_texture_lod : warn¦»¶uniform samplerCube s; @textureCubeLodEXT(s, vec3(0), 0.0); → no matching
«#extension GL_EXT_draw_buffers : require¦»¶@gl_FragData[gl_MaxDrawBuffers - 1]; → outside 0 to 0
#if «!¦»GL_EXT_frag_depth¶#error defined¶#endif¶ → #error defined`

const VERTEX_EXTENSIONS_300 = `
^«#extension GL_ANGLE_multi_draw : require¦»¶^@gl_DrawID; → undeclared
^#extension GL_ANGLE_clip_cull_distance : «enable¦disable»¶^@gl_CullDistance[1] = 1.0; → undeclared
^#extension GL_ANGLE_clip_cull_distance : enable¶^«out float gl_ClipDistance[2];¦» uniform int i; @gl_ClipDistance[i]; → must be constant
^#extension GL_ANGLE_clip_cull_distance : enable¶^out float gl_ClipDistance[2]; @gl_ClipDistance[«1¦2»]; → outside 0 to 1`

type Environment = Omit<ShaderCase, 'source' | 'error'> & { readonly header: string }

/** Text between two `^` precedes the default precision. */
function createCases(table: string, { header, ...options }: Environment): ShaderCase[] {
  return table
    .trim()
    .split('\n')
    .flatMap((line) => {
      const [template, error] = line.split(' → ')
      const createSource = (variant: string) => {
        const text = template.replace(/«(.*?)¦(.*?)»/g, variant).replaceAll('¶', '\n')
        const [, directives = '', globals, body = ''] = /^(?:\^(.*)\^)?([^@]*)(?:@(.*))?$/s.exec(text) ?? []
        return `${header}${directives}precision highp float;\n${globals}\nvoid main() {\n${body}\n}`
      }
      return [
        { ...options, source: createSource('$1') },
        { ...options, source: createSource('$2'), error },
      ]
    })
}

const ES1 = { header: '', stage: 'fragment', webglVersion: 1, extensions: [] } as const
const ES3 = { ...ES1, header: '#version 300 es\n', webglVersion: 2 } as const
const ES1_EXTENSIONS = ['OES_standard_derivatives', 'EXT_frag_depth', 'EXT_shader_texture_lod', 'WEBGL_draw_buffers']

export const CASES: readonly ShaderCase[] = [
  ...createCases(COMMON + VERSION_100 + FRAGMENT_100, ES1),
  ...createCases(VERSION_100 + VERTEX_100, { ...ES1, stage: 'vertex', webglVersion: 2 }),
  ...createCases(COMMON + VERSION_300 + VERTEX_300, { ...ES3, stage: 'vertex' }),
  ...createCases(FRAGMENT_300, ES3),
  ...createCases(FRAGMENT_EXTENSIONS_100, { ...ES1, extensions: ES1_EXTENSIONS }),
  ...createCases(VERTEX_EXTENSIONS_300, {
    ...ES3,
    stage: 'vertex',
    extensions: ['WEBGL_multi_draw', 'WEBGL_clip_cull_distance'],
  }),
]
