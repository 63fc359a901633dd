find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE nanobind_ROOT)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/hopyard)
file(GLOB sources CONFIGURE_DEPENDS module/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP ${sources})
hopyard_compile_alone(module/arrays.cpp)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_core PRIVATE hopyard::hopyard Python::NumPy)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
add_dependencies(product _core)

# The package in the build folder links to the source, so that edits need no build.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hopyard
  hopyard/*.py hopyard/*.pyi hopyard/py.typed)
foreach(module ${modules})
  cmake_path(GET module PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/hopyard/${module} ${package}/${module} SYMBOLIC)
endforeach()
