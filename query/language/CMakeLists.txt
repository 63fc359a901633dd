hopyard_layer(language PUBLIC hopyard_sampler hopyard_commit)
file(GLOB stages CONFIGURE_DEPENDS syntax/*.cpp binder/*.cpp executor/*.cpp)
target_sources(hopyard_language PRIVATE ${stages})
hopyard_compile_alone(binder/chain_binder.cpp binder/steps.cpp executor/grouper.cpp)
