// Tables and records. Columns suit a GPU's kernels; records suit files and messages.
#include <iostream>
#include <lanewise/lanewise.hpp>

#include "print.hpp"

namespace {

struct reading {
  double value;
  int sensor;
};

}  // namespace

int main() try {
  lanewise::soa table(lanewise::device_array<double>{0.5, 1.5, 2.5, 3.5},
                      lanewise::device_array<int>{10, 11, 12, 13});

  // Moving data covers every column.
  lanewise::soa<double, int> chosen;
  chosen.gather_from(table, lanewise::device_array<int>{3, 0, 2});
  print("chosen sensors", chosen.column<1>().to_host());

  // A record's members are the columns' types, in order.
  lanewise::device_array<reading> records;
  records.interleave_from(chosen);
  std::cout << "first record: " << records.get(0).value << ' ' << records.get(0).sensor << '\n';

  // A field is a view of one member of every record.
  records.field(&reading::sensor).fill(7);
  table.deinterleave_from(records);
  const auto [value_sum, sensor_sum] = table.reduce();
  std::cout << "column sums: " << value_sum << ' ' << sensor_sum << '\n';
} catch (const std::exception& error) {
  return complain(error);
}
