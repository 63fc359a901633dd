find_package(RocksDB REQUIRED)

set(CAPNPC_SRC_PREFIX ${PROJECT_SOURCE_DIR})
set(CAPNPC_OUTPUT_DIR ${PROJECT_BINARY_DIR})
capnp_generate_cpp(schema_sources schema_headers format.capnp)
add_custom_target(hopyard_format DEPENDS ${schema_headers})
add_dependencies(generated hopyard_format)

hopyard_layer(store PUBLIC hopyard_model
  PRIVATE $<COMPILE_ONLY:CapnProto::capnp> hopyard_capnp RocksDB::rocksdb-shared)
add_dependencies(hopyard_store hopyard_format)
target_sources(hopyard_store PRIVATE ${schema_sources})
target_include_directories(hopyard_store SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
