function(add_example name source library)
  add_executable(${name})
  lanewise_own_target(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_example(lanewise_demo demo.cu lanewise::lanewise)

foreach(source 1_arrays.cpp 2_tables.cpp 3_functions.cu 4_thrust.cu 5_rows.cpp 6_cells.cpp
               8_contacts.cu)
  get_filename_component(name ${source} NAME_WE)
  add_example(${name} ${source} lanewise::lanewise)
endforeach()

add_example(lanewise_plasma plasma/main.cu lanewise::lanewise)
lanewise_fuse_nothing(lanewise_plasma)

if(TARGET lanewise::mpi)
  add_example(7_ranks 7_ranks.cpp lanewise::mpi)
  add_example(lanewise_melt melt/main.cu lanewise::mpi)
  lanewise_fuse_nothing(lanewise_melt)
endif()
