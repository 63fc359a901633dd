# The published schema imports nothing, so that any language can load it alone.
set(published ${PROJECT_SOURCE_DIR}/include/hopyard/hopyard.capnp)
set(protocol ${PROJECT_BINARY_DIR}/hopyard/hopyard.capnp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${published})
file(READ ${published} schema)
file(CONFIGURE OUTPUT ${protocol} @ONLY
  CONTENT [[@schema@$import "/capnp/c++.capnp".namespace("hopyard::wire");]])

set(CAPNPC_OUTPUT_DIR ${PROJECT_BINARY_DIR})
set(CAPNPC_SRC_PREFIX ${PROJECT_BINARY_DIR})
capnp_generate_cpp(protocol_sources protocol_headers ${protocol})
set(CAPNPC_SRC_PREFIX ${PROJECT_SOURCE_DIR})
set(CAPNPC_IMPORT_DIRS ${PROJECT_BINARY_DIR})
capnp_generate_cpp(shard_sources shard_headers shards/messages.capnp)
add_custom_target(hopyard_protocol DEPENDS ${protocol_headers} ${shard_headers})
add_dependencies(generated hopyard_protocol)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hopyard_rpc STATIC ${sources} ${protocol_sources} ${shard_sources})
add_dependencies(hopyard_rpc hopyard_protocol)
target_include_directories(hopyard_rpc PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(hopyard_rpc SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(hopyard_rpc PRIVATE
  hopyard_headers Boost::headers $<COMPILE_ONLY:CapnProto::capnp-rpc> hopyard_capnp fmt::fmt xxhash)
hopyard_compile_alone(shards/partition.cpp)
