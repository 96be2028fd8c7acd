set(same_output ${if_usable} ${CMAKE_CURRENT_SOURCE_DIR}/same_output)

add_skippable_test(examples.demo ${if_usable} $<TARGET_FILE:lanewise_demo> 100003)

foreach(name 1_arrays 2_tables 3_functions 4_thrust 5_rows 6_cells 8_contacts)
  add_skippable_test(examples.${name} ${same_output} cat ${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt --
                     $<TARGET_FILE:${name}>)
endforeach()

set(plasma $<TARGET_FILE:lanewise_plasma>)
set(plasma_figures ${CMAKE_CURRENT_SOURCE_DIR}/plasma_figures ${plasma})
add_skippable_test(examples.plasma ${same_output} ${plasma_figures} discharge 20000 200 graph --
                   ${CMAKE_COMMAND} -E env OMP_NUM_THREADS=3 ${plasma} discharge 20000 200 plain)
if(LANEWISE_SANITIZE)
  add_skipped_test(examples.plasma.landau "too slow under the sanitizers")
else()
  add_skippable_test(examples.plasma.landau ${if_usable} ${plasma_figures} landau)
endif()

if(NOT TARGET lanewise_melt)
  add_skipped_test(examples.on_ranks "found no MPI")
  return()
endif()
foreach(ranks 1 2 3)
  add_mpi_test(examples.7_ranks.${ranks} ${same_output} cat ${CMAKE_CURRENT_SOURCE_DIR}/7_ranks.txt --
               ${on_ranks} ${ranks} $<TARGET_FILE:7_ranks>)
endforeach()

# A box whose blocks have two cells a side on eight ranks, and enough steps for new lists.
set(melt $<TARGET_FILE:lanewise_melt>)
set(small_melt ${melt} 7 25 10)
set(reports ${CMAKE_CURRENT_SOURCE_DIR}/melt_figures small)
set(melt_figures ${if_usable} ${CMAKE_CURRENT_SOURCE_DIR}/melt_figures)
add_mpi_test(examples.melt ${melt_figures} small ${on_ranks} 1 ${small_melt})
foreach(ranks 2 4 8)
  add_mpi_test(examples.melt.${ranks}_ranks ${same_output} ${reports} ${on_ranks} 1 ${small_melt} --
               ${reports} ${on_ranks} ${ranks} ${small_melt})
endforeach()
if(LANEWISE_SANITIZE)
  add_skipped_test(examples.melt.full "too slow under the sanitizers")
else()
  add_mpi_test(examples.melt.full ${melt_figures} full ${on_ranks} 2 ${melt})
endif()
