# Cap'n Proto as the target `hopyard_capnp`, linked in and hidden. Its shared libraries have symbols
# that the loader makes unique in a process, which breaks another copy there, such as pycapnp's.
find_package(CapnProto REQUIRED)
find_package(OpenSSL REQUIRED)

add_library(hopyard_capnp INTERFACE)
foreach(name capnp-rpc capnp kj-tls kj-async kj)
  find_library(HOPYARD_${name} lib${name}.a REQUIRED)
  target_link_libraries(hopyard_capnp INTERFACE ${HOPYARD_${name}})
  target_link_options(hopyard_capnp INTERFACE LINKER:--exclude-libs,lib${name}.a)
endforeach()
target_link_libraries(hopyard_capnp INTERFACE OpenSSL::SSL)
