function(expect_compile_error mistake sentence)
  add_test(
    NAME compile_error.${mistake}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only ${user_flags} -D${mistake}
            ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp
    COMMAND_EXPAND_LISTS)
  set_tests_properties(
    compile_error.${mistake}
    PROPERTIES PASS_REGULAR_EXPRESSION "error: static.assert[^\n]*lanewise: [^\n]*${sentence}")
endfunction()

if(LANEWISE_BACKEND STREQUAL "cuda")
  expect_compile_error(own_operator_without_nvcc "needs a file that nvcc compiles")
  expect_compile_error(own_function_without_nvcc "needs a file that nvcc compiles")
else() # These are the same on both back ends.
  expect_compile_error(int_init_over_floats "cannot hold every element")
  expect_compile_error(int_init_over_int64 "cannot hold every element")
  expect_compile_error(float_init_over_doubles "cannot hold every element")
  expect_compile_error(record_of_other_types "members are the columns' types")
  expect_compile_error(record_of_more_members "members are the columns' types")
  expect_compile_error(record_of_one_wider_member "members are the columns' types")
  expect_compile_error(record_with_a_member_in_its_padding "members are the columns' types")
  expect_compile_error(record_with_a_nested_struct "members are the columns' types")
  expect_compile_error(record_with_an_aligned_member "members are the columns' types")
  expect_compile_error(record_in_another_order "members are the columns' types")
  expect_compile_error(indices_that_are_floats "32- or 64-bit integers")
  expect_compile_error(reverse_from_a_reversed_view "only copy_from and transform_from")
  expect_compile_error(exact_sum_of_integers "float or double values")
  expect_compile_error(min_of_records "are for numbers")
  expect_compile_error(int_init_over_a_float_function "cannot hold what the function returns")
  expect_compile_error(soa_from_arrays "use device_array::interleave_from")
  expect_compile_error(source_of_another_type "the target's element types")
  expect_compile_error(write_through_const_view "cannot be written to")
  expect_compile_error(element_that_owns_memory "trivially copyable")
endif()
