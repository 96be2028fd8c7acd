if(NOT TARGET lanewise::mpi)
  add_skipped_test(mpi "found no MPI")
  return()
endif()

add_suite_program(mpi_tests collectives.cu)
target_link_libraries(mpi_tests PRIVATE lanewise::mpi)

foreach(ranks 1 2 3 5)
  add_mpi_test(mpi.${ranks}_ranks ${if_usable} ${on_ranks} ${ranks} $<TARGET_FILE:mpi_tests>
               --run_test=collectives)
endforeach()
if(LANEWISE_SANITIZE)
  add_skipped_test(mpi.large "too slow under the sanitizers")
else()
  add_mpi_test(mpi.large ${if_usable} ${on_ranks} 2 $<TARGET_FILE:mpi_tests> --run_test=large)
endif()
