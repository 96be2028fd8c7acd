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

# With no product fused into a sum, every copy of a function gives the same bits.
set(unfused $<IF:$<COMPILE_LANGUAGE:CUDA>,--fmad=false,-ffp-contract=off>)
add_example(lanewise_plasma plasma/main.cu lanewise::lanewise)
target_compile_options(lanewise_plasma PRIVATE ${unfused})

if(TARGET lanewise::mpi)
  add_example(7_ranks 7_ranks.cpp lanewise::mpi)
  add_example(lanewise_melt melt/main.cu lanewise::mpi)
  target_compile_options(lanewise_melt PRIVATE ${unfused})
endif()
