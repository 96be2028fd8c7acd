// Rows come and go, and are sorted by cell. All columns move together.
#include <lanewise/lanewise.hpp>

#include "print.hpp"

namespace {

enum column : char { id, cell, is_lost };

using particles = lanewise::soa<int, int, bool>;

}  // namespace

int main() try {
  particles all({10, 11, 12, 13}, {2, 0, 0, 1}, {false, true, false, false});

  // A selection is a column of flags, here one of the table's own.
  particles lost;
  lost.select_from(all, all.column<is_lost>());
  all.remove_if(all.column<is_lost>());
  print("lost", lost.column<id>().to_host());

  all.append(particles({14, 15}, {0, 2}, {false, false}));
  print("with the new ones", all.column<id>().to_host());

  // Keys below a known number sort faster, and the sort also says where each cell starts.
  lanewise::device_array<int> starts;
  all.sort_by(all.column<cell>(), 3, starts);
  print("by cell", all.column<id>().to_host());
  print("cells start at", starts.to_host());

  // Arrays that you keep apart can act as one table.
  lanewise::device_array<int> keys{3, 1, 2};
  lanewise::device_array<char> names{'c', 'a', 'b'};
  lanewise::column_set(keys, names).sort_by(keys);
  print("names by key", names.to_host());
} catch (const std::exception& error) {
  return complain(error);
}
