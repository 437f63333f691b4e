// Draws the harness's jobs through WebGL 1 or 2, one after another, and posts the pixels back.

/** @import { Attachment, Draw, Job, Memory, Numeric, Program, Sampler } from "./job.js" */
/** @typedef {WebGL2RenderingContext} Gl */

const HEIGHT = 8;
const ARRAYS = { Float: Float32Array, Signed: Int32Array, Unsigned: Uint32Array };
const SECOND_SOURCE = { color: 0x88f9, alpha: 0x8589 };

/**
 * A context with every extension enabled. One of WebGL 1 gets, from those, the methods that WebGL 2 added.
 * @param {boolean} legacy
 * @returns {Gl}
 */
function createContext(legacy) {
  const gl = /** @type {Gl | null} */ (new OffscreenCanvas(1, 1).getContext(legacy ? "webgl" : "webgl2"));
  if (!gl) throw new Error("there is no WebGL");
  for (const name of gl.getSupportedExtensions() ?? []) gl.getExtension(name);
  const [instancing, buffers] = [gl.getExtension("ANGLE_instanced_arrays"), gl.getExtension("WEBGL_draw_buffers")];
  if (instancing && buffers) {
    gl.drawArraysInstanced = instancing.drawArraysInstancedANGLE.bind(instancing);
    gl.vertexAttribDivisor = instancing.vertexAttribDivisorANGLE.bind(instancing);
    gl.drawBuffers = buffers.drawBuffersWEBGL.bind(buffers);
  }
  return gl;
}

/**
 * @param {Gl} gl
 * @param {Program} description
 */
function useProgram(gl, { sources, attributes, blocks, uniforms }) {
  const program = gl.createProgram();
  for (const [stage, source] of sources) {
    const shader = /** @type {WebGLShader} */ (
      gl.createShader(stage === "Vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)
    );
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${stage}: ${gl.getShaderInfoLog(shader)}`);
    gl.attachShader(program, shader);
  }
  for (const [name, location] of attributes) gl.bindAttribLocation(program, location, name);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`linking: ${gl.getProgramInfoLog(program)}`);
  gl.useProgram(program);
  for (const [, name, slot] of blocks) {
    const index = gl.getUniformBlockIndex(program, name);
    if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, slot);
  }
  for (const { name, setter, words } of uniforms) {
    const numeric = setter.endsWith("fv") ? "Float" : setter.endsWith("uiv") ? "Unsigned" : "Signed";
    const transpose = setter.startsWith("Matrix") ? [false] : [];
    const values = new ARRAYS[numeric](new Uint32Array(words).buffer);
    Reflect.get(gl, `uniform${setter}`).call(gl, gl.getUniformLocation(program, name), ...transpose, values);
  }
}

/**
 * The internal format, the channels and the channel type of four 32-bit numbers.
 * @param {Gl} gl
 * @param {Numeric} numeric
 */
function formats(gl, numeric) {
  if (numeric === "Signed") return [gl.RGBA32I, gl.RGBA_INTEGER, gl.INT];
  if (numeric === "Unsigned") return [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT];
  return [gl instanceof WebGLRenderingContext ? WebGLRenderingContext.RGBA : gl.RGBA32F, gl.RGBA, gl.FLOAT];
}

/**
 * Leaves the texture bound. WebGL 1 has no sampler objects, so each use of an image gets a texture of its own.
 * @param {Gl} gl
 * @param {Memory} memory
 * @param {Sampler | null} sampler
 */
function createTexture(gl, { bytes, view: { Image: image } }, sampler) {
  const numeric = image?.format === "Depth32" ? "Float" : image?.format.Rgba32;
  if (!image || !numeric) throw new Error("the page has no textures of this kind");
  const isDepth = image.format === "Depth32";
  const [internal, channels, type] = isDepth
    ? [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT]
    : formats(gl, numeric);
  const flat = image.arrayed ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
  const target = { Line: flat, Plane: flat, Volume: gl.TEXTURE_3D, Cube: gl.TEXTURE_CUBE_MAP }[image.shape];
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);

  const numbers = new ARRAYS[numeric](new Uint8Array(bytes).buffer);
  let end = 0;
  /** @param {number} texels */
  function take(texels) {
    const start = end;
    end += texels * (isDepth ? 1 : 4);
    return numbers.subarray(start, end);
  }
  for (let level = 0; level < image.levels; level++) {
    const [width, height, depth] = image.extent.map((length) => Math.max(length >> level, 1));
    if (image.arrayed || image.shape === "Volume") {
      const planes = depth * image.layers;
      gl.texImage3D(target, level, internal, width, height, planes, 0, channels, type, take(width * height * planes));
      continue;
    }
    for (let face = 0; face < image.layers; face++) {
      const plane = image.shape === "Cube" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
      gl.texImage2D(plane, level, internal, width, height, 0, channels, type, take(width * height));
    }
  }

  const wrap = { Repeat: gl.REPEAT, Mirror: gl.MIRRORED_REPEAT, Clamp: gl.CLAMP_TO_EDGE }[sampler?.wrap ?? "Repeat"];
  const axes = [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, ...(image.shape === "Volume" ? [gl.TEXTURE_WRAP_R] : [])];
  for (const axis of axes) gl.texParameteri(target, axis, wrap);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, image.levels > 1 ? gl.NEAREST_MIPMAP_NEAREST : gl.NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  if (sampler?.compares) gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  return texture;
}

/**
 * Leaves the buffer bound.
 * @param {Gl} gl
 * @param {number} target
 * @param {Memory} memory
 */
function createBuffer(gl, target, { bytes }) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, new Uint8Array(bytes), gl.STATIC_DRAW);
  return buffer;
}

/**
 * Returns the textures that are drawn to.
 * @param {Gl} gl
 * @param {Draw["framebuffer"]} framebuffer
 * @param {Memory[]} memories
 */
function useFramebuffer(gl, { width, colors, depth, dual_source }, memories) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  const textures = colors.map(({ memory }) => createTexture(gl, memories[memory], null));
  gl.bindTexture(gl.TEXTURE_2D, null);
  const points = colors.map(({ location }) => gl.COLOR_ATTACHMENT0 + location);
  for (const [index, point] of points.entries()) {
    gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, textures[index], 0);
  }
  gl.drawBuffers(points);
  if (depth !== null) {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, width, HEIGHT);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, buffer);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
  }
  if (dual_source) {
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(SECOND_SOURCE.color, gl.ZERO, SECOND_SOURCE.alpha, gl.ZERO);
  }
  gl.viewport(0, 0, width, HEIGHT);
  // The rows lie in memory as they do on Vulkan, but WebGL takes the first for the bottom one.
  gl.frontFace(gl.CW);
  return textures;
}

/**
 * @param {Gl} gl
 * @param {WebGLTexture} texture
 * @param {Attachment} color
 * @param {number} width
 */
function readBytes(gl, texture, { numeric }, width) {
  const [, channels, type] = formats(gl, numeric);
  const numbers = new ARRAYS[numeric](4 * width * HEIGHT);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, HEIGHT, channels, type, numbers);
  return [...new Uint8Array(numbers.buffer)];
}

/**
 * Returns the bytes of each memory, and none for the depth buffer.
 * @param {Gl} gl
 * @param {Job} job
 */
function run(gl, { pipeline, memories, bindings, work: { Draw: draw } }) {
  useProgram(gl, pipeline.OpenGl);
  const { width, colors, depth } = draw.framebuffer;
  const targets = useFramebuffer(gl, draw.framebuffer, memories);
  for (const { kind, slot, elements } of bindings) {
    for (const [index, { memory, sampler }] of elements.entries()) {
      if (kind === "UniformBuffer") {
        gl.bindBufferBase(gl.UNIFORM_BUFFER, slot + index, createBuffer(gl, gl.UNIFORM_BUFFER, memories[memory]));
      } else {
        gl.activeTexture(gl.TEXTURE0 + slot + index);
        createTexture(gl, memories[memory], sampler);
      }
    }
  }
  for (const { location, numeric, memory, per_instance } of draw.attributes) {
    createBuffer(gl, gl.ARRAY_BUFFER, memories[memory]);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribDivisor(location, Number(per_instance));
    if (numeric === "Float") gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 0, 0);
    else gl.vertexAttribIPointer(location, 4, formats(gl, numeric)[2], 0, 0);
  }
  const mode = draw.topology === "Points" ? gl.POINTS : gl.TRIANGLES;
  gl.drawArraysInstanced(mode, draw.base_vertex, draw.vertices, draw.instances);

  const outcome = memories.map(({ bytes }, index) => (index === depth ? [] : bytes));
  for (const [index, color] of colors.entries()) outcome[color.memory] = readBytes(gl, targets[index], color, width);
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw new Error(`WebGL error 0x${error.toString(16)}`);
  return outcome;
}

/** @param {Job} job */
function reply(job) {
  let gl;
  try {
    gl = createContext(job.pipeline.OpenGl.version.number === 100);
    return { outcome: run(gl, job) };
  } catch (error) {
    return { error: String(error) };
  } finally {
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}

for (let body = ""; ; ) {
  const response = await fetch("/next", { method: "POST", body });
  body = JSON.stringify(reply(await response.json()));
}
