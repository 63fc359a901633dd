find_package(GTest REQUIRED)

set(HOPYARD_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "The public graphs that tests read")

# The current folder as the test program <name>_test, linked to the given libraries.
function(hopyard_test name)
  hopyard_sources(sources)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name}_test PRIVATE HOPYARD_DATA="${HOPYARD_DATA}")
  # Unoptimised tests compile in a third of the time; the code under test is still optimised.
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest GTest::gtest_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

hopyard_kernel_folders(model graph sampler gpu)
if(NOT HOPYARD_KERNELS_ONLY)
  add_subdirectory(storage)
  add_subdirectory(import)
  add_subdirectory(query)
  add_subdirectory(api)
  add_subdirectory(faults)
  add_subdirectory(fuzz)
  add_subdirectory(examples)
  add_subdirectory(install)
endif()
