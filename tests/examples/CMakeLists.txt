foreach(name shop service)
  add_executable(${name}_example ${PROJECT_SOURCE_DIR}/docs/examples/${name}.cpp)
  target_link_libraries(${name}_example PRIVATE hopyard::hopyard)
endforeach()
