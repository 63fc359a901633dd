hopyard_sources(sources)
add_library(hopyard SHARED ${sources})
hopyard_batch_with_fmt(hopyard)
add_library(hopyard::hopyard ALIAS hopyard)
# The layers define parts of the public headers that nothing here calls, so they are linked whole.
set(layers hopyard_rpc hopyard_language hopyard_commit hopyard_source hopyard_gpu hopyard_sampler
  hopyard_model)
target_link_libraries(hopyard PUBLIC hopyard_headers PRIVATE ${layers})
string(REPLACE ";" "," whole "${layers}")
set_property(TARGET hopyard PROPERTY LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,${whole}")
target_link_options(hopyard PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined)
target_compile_definitions(hopyard PRIVATE HOPYARD_VERSION="${PROJECT_VERSION}")
add_dependencies(product hopyard)
