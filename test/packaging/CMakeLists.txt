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

set(strict -fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Werror)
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

set(todays_cccl ${LANEWISE_DOWNLOADS}/rmm/librmm/include/rapids)
if(EXISTS ${todays_cccl})
  compile_headers(cccl_3_5 together 17 g++ -I${todays_cccl} -fsyntax-only -Wall -Werror ${OpenMP_CXX_FLAGS})
else()
  add_skipped_test(headers.cccl_3_5 "no wheel of RMM")
endif()

set(only_nvcc ${CMAKE_CUDA_COMPILER} -x cu -c -o /dev/null)

function(add_cccl_test release headers)
  if(NOT EXISTS ${headers})
    add_skipped_test(cccl_${release} "no wheel of that release")
  elseif(LANEWISE_BACKEND STREQUAL "cuda") # Some faults show only in Thrust's kernels.
    add_skippable_test(cccl_${release} ${only_nvcc} -std=c++17 -I${headers} ${user_flags}
                       ${CMAKE_CURRENT_SOURCE_DIR}/other_cccl.cu)
  else()
    add_test_program(cccl_${release} other_cccl.cu)
    target_include_directories(cccl_${release} BEFORE PRIVATE ${headers})
    add_test(NAME cccl_${release} COMMAND cccl_${release})
  endif()
endfunction()

lanewise_leave_unsanitized(other_cccl.cu)
add_cccl_test(3_2 ${LANEWISE_DOWNLOADS}/cccl-3.2/nvidia/cu13/include/cccl)
add_cccl_test(3_6 ${LANEWISE_DOWNLOADS}/cccl-3.6/cuda/cccl/headers/include)

if(LANEWISE_BACKEND STREQUAL "host")
  add_skippable_test(layers ${CMAKE_CURRENT_SOURCE_DIR}/layers_test)
endif()

# Templates warn only once a program uses them.
function(compile_strictly name)
  add_skippable_test(
    strict_warnings.${name} sh -c [[command -v "$0" || exit 77 && exec "$0" "$@"]] ${ARGN} -std=c++17
    ${user_flags} ${mpi_flags} ${CMAKE_CURRENT_SOURCE_DIR}/strict_warnings.cu)
endfunction()

if(LANEWISE_BACKEND STREQUAL "host")
  compile_strictly(g++ g++ -x c++ ${strict} ${OpenMP_CXX_FLAGS})
  compile_strictly(clang++ clang++ -x c++ ${strict})
else()
  compile_strictly(nvcc ${only_nvcc} --Werror=all-warnings
                   -Xcompiler=-Wall,-Wextra,-Wconversion,-Wsign-conversion,-Werror)
endif()

add_subdirectory(compile_errors)
add_subdirectory(flags)
add_subdirectory(package)
