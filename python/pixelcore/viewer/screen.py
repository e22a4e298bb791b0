"""Draws shapes with OpenGL."""

import ctypes

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from pixelcore.viewer.drawing import BACKGROUND, Picture, Shape

_VERTEX = """#version 330 core
layout(location = 0) in vec4 corner;
uniform vec2 size;
out vec2 place;
void main() {
    gl_Position = vec4((corner.xy / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    place = corner.zw;
}"""
_FRAGMENT = """#version 330 core
in vec2 place;
uniform sampler2D picture;
uniform vec4 tint;
out vec4 colour;
void main() { colour = texture(picture, place) * tint; }"""
_CORNER_BYTES = 16


class Screen:
    """A picture keeps its texture for as long as it is in every frame."""

    def __init__(self) -> None:
        self._program = ShaderProgram(Shader(_VERTEX, "vertex"), Shader(_FRAGMENT, "fragment"))
        self._white = Picture(np.full((1, 1, 4), 255, np.uint8))
        self._textures: dict[Picture, gl.GLuint] = {}
        array, self._buffer = gl.GLuint(), gl.GLuint()
        gl.glGenVertexArrays(1, array)
        gl.glBindVertexArray(array)
        gl.glGenBuffers(1, self._buffer)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        gl.glEnableVertexAttribArray(0)
        gl.glVertexAttribPointer(0, 4, gl.GL_FLOAT, gl.GL_FALSE, _CORNER_BYTES, None)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glClearColor(*(channel / 255 for channel in BACKGROUND))

    def draw(self, shapes: list[Shape], size: tuple[int, int]) -> None:
        gl.glViewport(0, 0, *size)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        self._program.use()
        self._program["size"] = size
        corners = b"".join(shape.corners for shape in shapes)
        # pyglet binds a buffer of its own whenever the window is resized.
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, len(corners), corners, gl.GL_STREAM_DRAW)
        first = 0
        for shape in shapes:
            self._bind(shape.picture or self._white)
            self._program["tint"] = tuple(channel / 255 for channel in shape.colour)
            count = len(shape.corners) // _CORNER_BYTES
            gl.glDrawArrays(gl.GL_TRIANGLES, first, count)
            first += count
        for unused in self._textures.keys() - {shape.picture or self._white for shape in shapes}:
            gl.glDeleteTextures(1, self._textures.pop(unused))

    def _bind(self, picture: Picture) -> None:
        pixels, width = picture.rgba.ctypes.data, picture.width
        gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, width)
        form = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
        if picture in self._textures:
            gl.glBindTexture(gl.GL_TEXTURE_2D, self._textures[picture])
            for left, top, right, bottom in picture.changed:
                start = ctypes.c_void_p(pixels + 4 * (top * width + left))
                size = right - left, bottom - top
                gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, left, top, *size, *form, start)
        else:
            texture = self._textures[picture] = gl.GLuint()
            gl.glGenTextures(1, texture)
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
            for name, value in (
                (gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST),
                (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR),
                (gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE),
                (gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE),
            ):
                gl.glTexParameteri(gl.GL_TEXTURE_2D, name, value)
            size = width, picture.height
            gl.glTexImage2D(
                gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, *form, ctypes.c_void_p(pixels)
            )
        picture.changed.clear()
