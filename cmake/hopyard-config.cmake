# Defines hopyard::hopyard. Its headers need no other package.
include(${CMAKE_CURRENT_LIST_DIR}/hopyard-targets.cmake)
