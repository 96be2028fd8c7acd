// A serial model of a population, and a rule of births and deaths that runs on it and on the real
// one.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "support/checks.hpp"

namespace support {

/// A row is known by its id, and the other columns follow from that.
using people = lanewise::population<std::uint64_t, std::uint8_t, float>;
using id_rows = std::vector<std::uint64_t>;

LANEWISE_HOST_DEVICE inline std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15 + 1;
  return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
}

LANEWISE_HOST_DEVICE inline std::uint8_t tag_of(std::uint64_t id) {
  return static_cast<std::uint8_t>(id >> 40);
}
LANEWISE_HOST_DEVICE inline float mass_of(std::uint64_t id) {
  return static_cast<float>(id % 100003) / 7;
}

inline auto table_of(const id_rows& ids) {
  std::vector<std::uint8_t> tags(ids.size());
  std::vector<float> masses(ids.size());
  std::transform(ids.begin(), ids.end(), tags.begin(), tag_of);
  std::transform(ids.begin(), ids.end(), masses.begin(), mass_of);
  return lanewise::soa<std::uint64_t, std::uint8_t, float>(
      lanewise::device_array<std::uint64_t>(ids), lanewise::device_array<std::uint8_t>(tags),
      lanewise::device_array<float>(masses));
}

inline id_rows some_ids(std::size_t size) {
  id_rows ids = counting<std::uint64_t>(size);
  std::transform(ids.begin(), ids.end(), ids.begin(), scramble);
  return ids;
}

inline people people_of(const id_rows& ids, std::size_t capacity,
                        lanewise::stream_ref stream = {}) {
  people made(capacity, stream);
  made.append(table_of(ids));
  return made;
}

inline bool holds_people(const people& found, const id_rows& ids) {
  const auto rows = found.rows();
  const auto expected = table_of(ids);
  return holds(rows.column<0>(), ids) && holds(rows.column<1>(), expected.column<1>().to_host()) &&
         holds(rows.column<2>(), expected.column<2>().to_host());
}

/// Its chances are in thousandths. Each row gets a new id, so that each step does something else.
struct life {
  unsigned deaths = 0;
  unsigned parents = 0;
  unsigned most_children = 1;

  LANEWISE_CALLS_EITHER_SIDE
  template <class Row, class... Adders>
  LANEWISE_HOST_DEVICE std::uint64_t live(Row& row, std::uint64_t id, Adders&... others) const {
    id = scramble(id + row.index());
    std::uint64_t luck = id;
    give_birth(row, luck);
    if (draw(luck) % 1000 < deaths) {
      row.remove();
    }
    (give_birth(others, luck), ...);
    return id;
  }

  template <class Row>
  LANEWISE_HOST_DEVICE void operator()(Row& row, std::uint64_t& id, std::uint8_t& tag,
                                       float& mass) const {
    become(live(row, id), id, tag, mass);
  }

  /// The second of the others has other columns.
  template <class Row, class Adder>
  LANEWISE_HOST_DEVICE void operator()(Row& row, Adder& alike,
                                       lanewise::row_adder<std::uint64_t>& plain, std::uint64_t& id,
                                       std::uint8_t& tag, float& mass) const {
    become(live(row, id, alike, plain), id, tag, mass);
  }

 private:
  static LANEWISE_HOST_DEVICE std::uint64_t draw(std::uint64_t& luck) {
    return (luck = scramble(luck)) >> 20;
  }

  static LANEWISE_HOST_DEVICE void become(std::uint64_t next, std::uint64_t& id, std::uint8_t& tag,
                                          float& mass) {
    id = next;
    tag = tag_of(next);
    mass = mass_of(next);
  }

  LANEWISE_CALLS_EITHER_SIDE
  template <class Adder>
  LANEWISE_HOST_DEVICE void give_birth(Adder& adder, std::uint64_t& luck) const {
    for (auto left = draw(luck) % 1000 < parents ? 1 + draw(luck) % most_children : 0; left > 0;
         --left) {
      const std::uint64_t id = scramble(draw(luck));
      if constexpr (std::is_base_of_v<lanewise::row_adder<std::uint64_t, std::uint8_t, float>,
                                      Adder>) {
        adder.add(id, tag_of(id), mass_of(id));
      } else {
        adder.add(id);
      }
    }
  }
};

struct model_adder {
  id_rows& rows;

  void add(std::uint64_t id) const { rows.push_back(id); }
};

struct model_row : model_adder {
  std::size_t position;
  bool is_removed = false;

  [[nodiscard]] std::size_t index() const { return position; }
  void remove() { is_removed = true; }
};

/// What `update` must do to `ids` and to the `others`.
template <class... Others>
void model_update(const life& rule, id_rows& ids, Others&... others) {
  id_rows born;
  std::vector<bool> removed;
  std::tuple adders{model_adder{others}...};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    model_row row{{born}, i};
    ids[i] = std::apply([&](auto&... each) { return rule.live(row, ids[i], each...); }, adders);
    removed.push_back(row.is_removed);
  }
  const auto kept = static_cast<std::size_t>(std::count(removed.begin(), removed.end(), false));
  for (std::size_t hole = 0, mover = kept; hole < kept; ++hole) {
    if (removed[hole]) {
      for (; removed[mover]; ++mover) {
      }
      ids[hole] = ids[mover++];
    }
  }
  ids.resize(kept);
  ids.insert(ids.end(), born.begin(), born.end());
}

struct bin_of_id {
  std::uint64_t bin_count;

  LANEWISE_HOST_DEVICE std::uint64_t operator()(std::uint64_t id, std::uint8_t /*tag*/ = 0,
                                                float /*mass*/ = 0) const {
    return (id >> 8) % bin_count;
  }
};

/// What `sort_by` must do. Returns the offsets.
inline std::vector<int> model_sort(const bin_of_id& bin, id_rows& ids) {
  std::stable_sort(ids.begin(), ids.end(), [&](auto a, auto b) { return bin(a) < bin(b); });
  std::vector<int> offsets(bin.bin_count + 1);
  for (const std::uint64_t id : ids) {
    ++offsets[bin(id) + 1];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

struct mass_of_row {
  LANEWISE_HOST_DEVICE float operator()(std::uint64_t /*id*/, std::uint8_t /*tag*/,
                                        float mass) const {
    return mass;
  }
};

}  // namespace support
