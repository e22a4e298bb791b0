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

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS cpp/*.cpp)
file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_native NO_EXTRAS ${kernels} ${bindings})
target_include_directories(_native PRIVATE cpp)
target_link_libraries(_native PRIVATE Threads::Threads)

# Fused multiply-adds would make results depend on the processor.
if(MSVC)
  target_compile_options(_native PRIVATE /W3 /fp:precise /utf-8)
else()
  target_compile_options(_native PRIVATE -Wall -Wextra -ffp-contract=off)
  # The bindings only check arguments, and build in half the time this way.
  set_source_files_properties(${bindings} PROPERTIES COMPILE_OPTIONS -O1)
  if(PIXELCORE_WERROR)
    target_compile_options(_native PRIVATE -Werror)
  endif()
endif()

if(PIXELCORE_SANITIZE)
  # Instrumenting pybind11 as well would triple the build time.
  set_source_files_properties(${bindings} PROPERTIES COMPILE_OPTIONS -O0)
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
    "-O1;-g1;-fsanitize=${PIXELCORE_SANITIZE};-fno-sanitize-recover=all")
  target_link_options(_native PRIVATE -fsanitize=${PIXELCORE_SANITIZE})
endif()

install(TARGETS _native LIBRARY DESTINATION pixelcore)
