# The kernels alone also build on GPU hosts, whose tools are older: nvcc 13 stops at GCC 15 and C++20.
if(HOPYARD_KERNELS_ONLY)
  cmake_minimum_required(VERSION 3.25.2)
else()
  cmake_minimum_required(VERSION 4.4)
endif()
project(hopyard VERSION 0.1.0 LANGUAGES CXX)
if(NOT HOPYARD_KERNELS_ONLY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
    AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Hopyard needs GCC 16 or later; found ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(HOPYARD_KERNELS_ONLY "Build only what needs no RocksDB, Cap'n Proto or Arrow" OFF)
option(HOPYARD_CUDA "Build the CUDA backend if nvcc is found" ON)
option(HOPYARD_PYTHON "Build the Python package" ON)
option(HOPYARD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Most of a file's time goes to its headers, so files are compiled in batches. The private names of
# one target must therefore differ.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Draws must round alike on every processor, so no multiply and add is fused.
set(warnings -Wall -Wextra -Wno-missing-field-initializers)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings};-ffp-contract=off;-fno-semantic-interposition>")
# GCC misreads the members of a std::variant as uninitialised, and any reference that a call with a
# lambda returns as dangling.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized;-Wno-dangling-reference>")
# Every x86-64 processor since 2008 counts bits in one instruction, but compilers do not assume so.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-mpopcnt>)
endif()

if(HOPYARD_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(CMAKE_CUDA_COMPILER)
  if(NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "80-real;90" CACHE STRING "Later GPUs compile the last one's PTX")
  endif()
  enable_language(CUDA)
  # Programs take the C++ compiler's runtime, and not that of nvcc's older host compiler.
  set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
  set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES "")
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
endif()

find_package(Boost 1.85 CONFIG REQUIRED COMPONENTS charconv)
if(NOT HOPYARD_KERNELS_ONLY)
  find_package(Boost 1.85 CONFIG REQUIRED COMPONENTS json locale)
endif()
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
# Each instruction set compiles every vector kernel again; these add nothing that the kernels use.
target_compile_definitions(hwy::hwy INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
find_package(TBB REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
add_library(xxhash UNKNOWN IMPORTED)
set_target_properties(xxhash PROPERTIES
  IMPORTED_LOCATION ${XXHASH_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${XXHASH_INCLUDE_DIR})

add_library(hopyard_headers INTERFACE)
target_include_directories(hopyard_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(hopyard_headers INTERFACE cxx_std_20)

# `product` is all that users run; `generated` is the source that other source includes.
add_custom_target(product)
add_custom_target(generated)

# The .cpp files of the current folder.
function(hopyard_sources variable)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# For files whose macros, using-declarations or private types must not reach others.
function(hopyard_compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# <fmt/format.h> specialises what an earlier file of a batch may have used through <fmt/base.h>.
function(hopyard_batch_with_fmt target)
  set_property(TARGET ${target} PROPERTY UNITY_BUILD_CODE_BEFORE_INCLUDE
    "#include <fmt/format.h> // NOLINT(readability-duplicate-include)")
endfunction()

# The current folder as the library hopyard_<name>; the rest goes to target_link_libraries.
function(hopyard_layer name)
  hopyard_sources(sources)
  add_library(hopyard_${name} STATIC ${sources})
  target_include_directories(hopyard_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(hopyard_${name} ${ARGN})
  hopyard_batch_with_fmt(hopyard_${name})
endfunction()

# Adds folders that GPU hosts build, in the standard that nvcc reads.
function(hopyard_kernel_folders)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_UNITY_BUILD OFF) # What a kernel inlines must not depend on its neighbours.
  foreach(folder ${ARGN})
    add_subdirectory(${folder})
  endforeach()
endfunction()

hopyard_kernel_folders(storage/model storage/graph sampler gpu)
if(NOT HOPYARD_KERNELS_ONLY)
  include(cmake/capnp.cmake)
  add_subdirectory(storage/store)
  add_subdirectory(storage/snapshot)
  add_subdirectory(storage/commit)
  add_subdirectory(storage/files)
  add_subdirectory(query/language)
  add_subdirectory(tools/rpc)
  add_subdirectory(query/api)
  add_subdirectory(tools/cli)
  if(HOPYARD_PYTHON)
    add_subdirectory(python)
  endif()
  include(cmake/install.cmake)
endif()
if(HOPYARD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  hopyard_kernel_folders(tools/gpu)
endif()
