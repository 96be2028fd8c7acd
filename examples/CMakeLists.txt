function(add_example name source library)
  add_executable(${name})
  lanewise_own_target(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_example(lanewise_demo demo.cu lanewise::lanewise)

foreach(source 1_arrays.cpp 2_tables.cpp 3_functions.cu 4_thrust.cu)
  get_filename_component(name ${source} NAME_WE)
  add_example(${name} ${source} lanewise::lanewise)
endforeach()

add_example(particles_serial particles/serial.cu lanewise::lanewise)
if(TARGET lanewise::mpi)
  add_example(particles_mpi particles/mpi.cu lanewise::mpi)
endif()
