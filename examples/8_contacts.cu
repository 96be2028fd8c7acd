// A contact's history survives a sort, a removal and new lists.
#include <cstddef>
#include <cstdint>
#include <lanewise/lanewise.hpp>

#include "print.hpp"

/// The other grain's row, its id, and the steps that the two have touched.
using contact_lists = lanewise::ragged<int, int, int>;

/// Rows change, so a contact is known by the other grain's id.
struct carry_over {
  lanewise::device_span<const int> ids;
  lanewise::device_span<const std::int64_t> old_offsets;
  lanewise::soa_span<const int, const int, const int> old;

  LANEWISE_HOST_DEVICE void operator()(std::size_t grain, int other, int& id, int& age) const {
    id = ids[other];
    for (std::int64_t i = old_offsets[grain]; i < old_offsets[grain + 1]; ++i) {
      age = old.column<1>()[i] == id ? old.column<2>()[i] : age;
    }
    ++age;
  }
};

int main() try {
  enum column : char { id, x, has_left };
  lanewise::soa<int, double, bool> grains({10, 11, 12, 13}, {5, 1, 1.8, 0.2},
                                          {false, false, false, true});
  const lanewise::cell_grid<double, 1> grid({0}, {8}, 1);
  contact_lists contacts;
  contact_lists old;
  contacts.neighbours_from(grid, grains.column<x>());

  // Row i of the grains has list i of `old`, whose ages are 0 the first time.
  const auto find_contacts = [&] {
    contacts.neighbours_from(grid, grains.column<x>());
    contacts.for_each(carry_over{grains.column<id>(), old.offsets(), old.entries()});
    print("grains", grains.column<id>().to_host());
    print("  offsets", contacts.offsets().to_host());
    print("  touch", contacts.entries().column<1>().to_host());
    print("  for steps", contacts.entries().column<2>().to_host());
  };
  old.swap(contacts);
  find_contacts();

  // Grain 10 moves next to 12, and 13 leaves. A column of the old rows goes through both calls.
  grains.column<x>().set(0, 2.5);
  lanewise::device_array<int> origins{0, 1, 2, 3};
  lanewise::column_set(grains, origins).sort_by(grains.column<x>());
  lanewise::column_set(grains, origins).remove_if(grains.column<has_left>());
  old.gather_from(contacts, origins);
  find_contacts();
} catch (const std::exception& error) {
  return complain(error);
}
