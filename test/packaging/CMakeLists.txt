# What a user's file is compiled with, for the tests that call a compiler themselves.
add_library(user_file OBJECT)
lanewise_own_target(user_file compile_errors/mistakes.cpp)
target_link_libraries(user_file PRIVATE lanewise::lanewise)
set(includes "$<TARGET_PROPERTY:user_file,INCLUDE_DIRECTORIES>")
set(definitions "$<TARGET_PROPERTY:user_file,COMPILE_DEFINITIONS>")
set(user_flags "-I$<JOIN:${includes},$<SEMICOLON>-I>"
               "-DNDEBUG$<$<BOOL:${definitions}>:$<SEMICOLON>-D$<JOIN:${definitions},$<SEMICOLON>-D>>")

set(mpi_flags)
if(TARGET lanewise::mpi)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND "-isystem;" OUTPUT_VARIABLE mpi_flags)
  list(APPEND mpi_flags -DOMPI_SKIP_MPICXX)
endif()

# Whether a header stands alone depends on neither the compiler nor the back end, so one tries each,
# and the others all at once.
function(compile_headers name how standard)
  add_skippable_test(
    headers.${name}.c++${standard} ${CMAKE_CURRENT_SOURCE_DIR}/compile_headers ${how}
    ${PROJECT_SOURCE_DIR}/include ${ARGN} -std=c++${standard} ${user_flags} ${mpi_flags})
endfunction()

set(strict -fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
if(LANEWISE_BACKEND STREQUAL "host")
  compile_headers(g++ alone 17 g++ ${strict} ${OpenMP_CXX_FLAGS})
else()
  compile_headers(g++ together 17 g++ ${strict})
endif()
compile_headers(g++ together 20 g++ ${strict} ${OpenMP_CXX_FLAGS})
foreach(standard 17 20)
  compile_headers(clang++ together ${standard} clang++ ${strict})
  if(LANEWISE_BACKEND STREQUAL "cuda")
    compile_headers(nvcc together ${standard} ${CMAKE_CUDA_COMPILER} -x cu --Werror=all-warnings
                    -Xcompiler=-Wall,-Wextra,-Werror)
  endif()
endforeach()

set(todays_cccl ${LANEWISE_RMM_WHEELS}/librmm/include/rapids)
if(EXISTS ${todays_cccl})
  compile_headers(cccl_3_5 together 17 g++ -I${todays_cccl} -fsyntax-only -Wall -Werror ${OpenMP_CXX_FLAGS})
else()
  add_skipped_test(headers.cccl_3_5 "no wheel of RMM")
endif()

if(LANEWISE_BACKEND STREQUAL "host")
  add_skippable_test(layers ${CMAKE_CURRENT_SOURCE_DIR}/layers_test)
endif()

add_subdirectory(compile_errors)
add_subdirectory(flags)
add_subdirectory(package)
