set(same_output ${if_usable} ${CMAKE_CURRENT_SOURCE_DIR}/same_output)

add_skippable_test(examples.demo ${if_usable} $<TARGET_FILE:lanewise_demo> 100003)

foreach(name 1_arrays 2_tables 3_functions 4_thrust)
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
  add_mpi_test(examples.particles.${ranks}_ranks ${same_output} ${serial} -- ${on_ranks} ${ranks}
               $<TARGET_FILE:particles_mpi> ${stars_and_cycles})
endforeach()
