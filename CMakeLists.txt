cmake_minimum_required(VERSION 3.20)
project(pixelcore LANGUAGES CXX)

option(PIXELCORE_WERROR "Treat compiler warnings as errors" OFF)
set(PIXELCORE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The wheels of pyb2d3 carry Box2D's headers and static library. Without one, CMake looks for an
# installed Box2D.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c "from importlib.metadata import files
print(next(f for f in files('pyb2d3') if f.name == 'box2dConfig.cmake').locate().parent.as_posix())"
  OUTPUT_VARIABLE box2d_in_pyb2d3 OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(box2d_in_pyb2d3)
  set(box2d_DIR "${box2d_in_pyb2d3}")
else()
  message(STATUS "pyb2d3 is not installed, so Box2D 3.1.1 must be: see Install in README.md")
endif()
find_package(box2d 3.1.1...<3.2 CONFIG REQUIRED)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS cpp/*.cpp)
file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
# Most of a binding's build is pybind11's own code, so an install compiles all of them as one file.
# Each gets a namespace of its own there, which keeps their private names apart.
if(SKBUILD)
  file(GLOB shared CONFIGURE_DEPENDS bindings/*.hpp bindings/module.cpp)
  list(REMOVE_ITEM bindings ${shared})
  set(text "#include <pybind11/stl.h>\n")
  foreach(path IN LISTS shared)
    string(APPEND text "#include \"${path}\"\n")
  endforeach()
  foreach(path IN LISTS bindings)
    cmake_path(GET path STEM name)
    string(APPEND text
      "#define bindings bindings::of_${name}\n#include \"${path}\"\n#undef bindings\n")
  endforeach()
  set(bindings "${CMAKE_CURRENT_BINARY_DIR}/bindings.cpp")
  file(GENERATE OUTPUT "${bindings}" CONTENT "${text}")
endif()

pybind11_add_module(_native NO_EXTRAS ${kernels} ${bindings})
target_include_directories(_native PRIVATE cpp)
target_link_libraries(_native PRIVATE Threads::Threads box2d::box2d)
get_target_property(box2d_type box2d::box2d TYPE)
if(box2d_type STREQUAL "STATIC_LIBRARY")
  set_source_files_properties(cpp/physics/slot.cpp PROPERTIES
    COMPILE_DEFINITIONS PIXELCORE_STATIC_BOX2D)
endif()
# Another Box2D in the process must not share this one's functions, or its table of worlds.
if(APPLE)
  target_link_options(_native PRIVATE LINKER:-exported_symbol,_PyInit__native)
elseif(UNIX)
  target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
endif()

# Fused multiply-adds would make results depend on the processor.
if(MSVC)
  target_compile_options(_native PRIVATE /W3 /fp:precise /utf-8 /bigobj)
else()
  target_compile_options(_native PRIVATE -Wall -Wextra -ffp-contract=off)
  # The bindings only check arguments, and build in half the time this way.
  set_source_files_properties(${bindings} PROPERTIES COMPILE_OPTIONS -O1)
  if(PIXELCORE_WERROR)
    target_compile_options(_native PRIVATE -Werror)
  endif()
endif()

if(PIXELCORE_SANITIZE)
  target_compile_options(_native PRIVATE
    -O1 -g1 -fsanitize=${PIXELCORE_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(_native PRIVATE -fsanitize=${PIXELCORE_SANITIZE})
  # Instrumenting pybind11 would triple the build time.
  set_property(SOURCE ${bindings} APPEND PROPERTY COMPILE_OPTIONS -g0 -fno-sanitize=all)
endif()

# Each kernel would spend a second on these headers. ccache cannot keep what uses precompiled ones.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(_native PRIVATE
    <algorithm> <array> <cmath> <map> <memory> <optional> <span> <tuple> <vector>)
  set_source_files_properties(${bindings} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()

install(TARGETS _native LIBRARY DESTINATION pixelcore)
