#include "adapters/drop_in_table.hpp"

BOOST_AUTO_TEST_SUITE(drop_ins_without_nvcc)

BOOST_AUTO_TEST_CASE(every_cell_of_the_table) { check_every_cell(); }

BOOST_AUTO_TEST_SUITE_END()
