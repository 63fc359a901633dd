hopyard_test(faults hopyard::hopyard ${CMAKE_DL_LIBS})
set_target_properties(faults_test PROPERTIES ENABLE_EXPORTS ON)
hopyard_compile_alone(io_seam.cpp)
