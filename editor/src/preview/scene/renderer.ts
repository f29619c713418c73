import { VERTEX_LENGTH, type Geometry } from "../protocol";

export interface Orbit {
  /** In radians: around the vertical, and above the horizon. */
  turn: number;
  tilt: number;
  /** At 1 the whole of the geometry just fits. */
  zoom: number;
}

export const FIRST_ORBIT: Orbit = { turn: 0.6, tilt: 0.6, zoom: 0.95 };

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color;
layout(location = 3) in float solid;
uniform vec2 orbit;  // The turn and the tilt.
uniform vec2 scale;
uniform float radius;
out vec4 lit;

vec3 turned(vec3 v) {
  float c = cos(orbit.x), s = sin(orbit.x);
  return vec3(c * v.x - s * v.z, v.y, s * v.x + c * v.z);
}

void main() {
  // The sun stays at the viewer's left, so no side is ever dark.
  vec3 facing = turned(normalize(normal));
  float sun = max(dot(facing, normalize(vec3(-0.62, 0.72, 0.3))), 0.0);
  vec3 sky = mix(vec3(0.22, 0.21, 0.22), vec3(0.40, 0.44, 0.52), facing.y * 0.5 + 0.5) + 0.14 * max(facing.z, 0.0);
  lit = vec4(color * (sky + vec3(0.86, 0.80, 0.68) * sun), solid);

  vec3 p = turned(position / radius);
  float c = cos(orbit.y), s = sin(orbit.y);
  p = vec3(p.x, c * p.y - s * p.z, s * p.y + c * p.z);
  // The eye is five radii away.
  gl_Position = vec4(p.xy * scale, -p.z * 0.7, 1.0 - p.z / 5.0);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec4 lit;
out vec4 pixel;

void main() {
  if (lit.a < 0.0) discard;
  pixel = vec4(lit.rgb, 1.0);
}`;

/** The floats of each attribute of a vertex. */
const ATTRIBUTES = [3, 3, 3, 1];

/** Draws one geometry with WebGL 2. */
export class Renderer {
  private readonly program: WebGLProgram;
  private count = 0;
  private radius = 1;

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]] as const) {
      const shader = gl.createShader(type);
      if (!shader) continue;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    let offset = 0;
    for (const [location, size] of ATTRIBUTES.entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, VERTEX_LENGTH * 4, offset * 4);
      offset += size;
    }
    gl.enable(gl.DEPTH_TEST);
  }

  load({ vertices, indices, radius }: Geometry): void {
    const { gl } = this;
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    [this.count, this.radius] = [indices.length, radius];
  }

  draw({ turn, tilt, zoom }: Orbit): void {
    const { gl, program } = this;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    const side = Math.min(width, height) * zoom;
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniform2f(gl.getUniformLocation(program, "orbit"), turn, tilt);
    gl.uniform2f(gl.getUniformLocation(program, "scale"), side / width, side / height);
    gl.uniform1f(gl.getUniformLocation(program, "radius"), this.radius);
    gl.drawElements(gl.TRIANGLES, this.count, gl.UNSIGNED_INT, 0);
  }
}
