set(same_output ${if_usable} ${CMAKE_CURRENT_SOURCE_DIR}/same_output)

add_skippable_test(examples.demo ${if_usable} $<TARGET_FILE:lanewise_demo> 100003)

foreach(name 1_arrays 2_tables 3_functions 4_thrust 5_rows 6_cells 8_contacts)
  add_skippable_test(examples.${name} ${same_output} cat ${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt --
                     $<TARGET_FILE:${name}>)
endforeach()

# It fails by itself if the energy drifts.
set(stars_and_cycles 5003 2)
set(serial $<TARGET_FILE:particles_serial> ${stars_and_cycles})
add_skippable_test(examples.particles ${if_usable} ${serial})

if(NOT TARGET particles_mpi)
  add_skipped_test(examples.particles_mpi "found no MPI")
  return()
endif()
foreach(ranks 1 2 3)
  add_mpi_test(examples.7_ranks.${ranks} ${same_output} cat ${CMAKE_CURRENT_SOURCE_DIR}/7_ranks.txt --
               ${on_ranks} ${ranks} $<TARGET_FILE:7_ranks>)
  add_mpi_test(examples.particles.${ranks}_ranks ${same_output} ${serial} -- ${on_ranks} ${ranks}
               $<TARGET_FILE:particles_mpi> ${stars_and_cycles})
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
