# A project of its own, which knows Hopyard only as an install tree.
cmake_minimum_required(VERSION 4.4)
project(service LANGUAGES CXX)

add_executable(shop ../../../docs/examples/shop.cpp)

find_package(hopyard REQUIRED)
target_link_libraries(shop PRIVATE hopyard::hopyard)
