# Installs BUILD, moves the tree, imports a file with its command, and builds a project against it.
cmake_minimum_required(VERSION 4.4)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SCRATCH} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
file(WRITE ${SCRATCH}/users.csv "id,age\n7,31\n")
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/installed)
file(RENAME ${SCRATCH}/installed ${SCRATCH}/moved)
run(${SCRATCH}/moved/bin/hopyard import users.hy --nodes user=users.csv)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/service -B service -G Ninja
  -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${SCRATCH}/moved)
run(${CMAKE_COMMAND} --build service)
run(${SCRATCH}/service/shop shop.hy)
file(REMOVE_RECURSE ${SCRATCH})
