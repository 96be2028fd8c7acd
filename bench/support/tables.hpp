// Tables of random columns, their records, and the loops that a program would write for them.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "support/peers.hpp"
#include "support/sweep.hpp"

namespace bench {

/// A kind of record: its `table` of columns, and `join` and `split` for one row.
template <class T, class Indices>
struct uniform_rows;

template <class T, std::size_t... Is>
struct uniform_rows<T, std::index_sequence<Is...>> {
  struct record {
    T values[sizeof...(Is)];
  };
  using table = lanewise::soa<std::conditional_t<Is == 0, T, T>...>;
  using view = decltype(std::declval<table&>().view());

  static std::vector<std::size_t> offsets() { return {Is * sizeof(T)...}; }

  static __device__ record join(const view& columns, std::size_t row) {
    return {{columns.template column<Is>()[row]...}};
  }

  static __device__ void split(const view& columns, std::size_t row, record whole) {
    ((columns.template column<Is>()[row] = whole.values[Is]), ...);
  }
};

template <class T, std::size_t Count>
using rows_of = uniform_rows<T, std::make_index_sequence<Count>>;

/// 64 bytes with 19 of padding for `float4`, and 48 with 7 for `float3`.
template <class Velocity>
struct particle_rows {
  struct record {
    double3 position;
    Velocity velocity;
    int cell;
    std::uint8_t flags;
  };
  using table = lanewise::soa<double3, Velocity, int, std::uint8_t>;
  using view = decltype(std::declval<table&>().view());

  static std::vector<std::size_t> offsets() {
    return {0, offsetof(record, velocity), offsetof(record, cell), offsetof(record, flags)};
  }

  static __device__ record join(const view& columns, std::size_t row) {
    return {columns.template column<0>()[row], columns.template column<1>()[row],
            columns.template column<2>()[row], columns.template column<3>()[row]};
  }

  static __device__ void split(const view& columns, std::size_t row, record whole) {
    columns.template column<0>()[row] = whole.position;
    columns.template column<1>()[row] = whole.velocity;
    columns.template column<2>()[row] = whole.cell;
    columns.template column<3>()[row] = whole.flags;
  }
};

/// Some memory, and what it should hold.
using operand = std::pair<std::byte*, pattern>;
using operands = std::vector<operand>;

/// A table's columns, each with a random sequence of its own.
template <class View>
operands columns_of(const View& table) {
  operands all;
  const auto add = [&](auto* data) {
    const auto sequence = static_cast<std::int64_t>(all.size()) << 32;
    all.emplace_back(reinterpret_cast<std::byte*>(data),
                     pattern{sizeof *data, table.size(), sequence});
  };
  std::apply([&](auto*... data) { (add(data), ...); }, table.data());
  return all;
}

/// The members of the records that hold those columns.
template <class Rows>
operands members_of(lanewise::device_span<typename Rows::record> records, operands columns) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].first = reinterpret_cast<std::byte*>(records.data()) + Rows::offsets()[i];
    columns[i].second.size = records.size();
    columns[i].second.pitch = sizeof(typename Rows::record);
  }
  return columns;
}

/// Calls `use(to, from)` with the addresses of each column.
template <class View, class Use>
void for_each_column(const View& target, const View& source, Use use) {
  const auto with_targets = [&](auto*... to) {
    std::apply([&](auto*... from) { (use(to, from), ...); }, source.data());
  };
  std::apply(with_targets, target.data());
}

template <class Change>
operands with_each(operands all, Change change) {
  for (operand& each : all) {
    change(each.second);
  }
  return all;
}

inline std::size_t bytes_of(const operands& all) {
  std::size_t bytes = 0;
  for (const operand& each : all) {
    bytes += each.second.size * each.second.element_bytes;
  }
  return bytes;
}

inline bool all_hold(const operands& all) {
  return std::all_of(all.begin(), all.end(),
                     [](const operand& each) { return holds(each.first, each.second); });
}

/// Checks that a run turns `inputs` into `outputs`, which may be the same memory.
inline checker turns(const operands& inputs, const operands& outputs) {
  return [=](const std::function<void()>& run) {
    for (auto [address, contents] : outputs) {
      contents.first = -contents.first - 1;  // Anything else.
      write(address, contents);
    }
    for (const auto& [address, contents] : inputs) {
      write(address, contents);
    }
    run();
    return all_hold(outputs);
  };
}

/// A container that a case's contenders share.
template <class Container>
std::shared_ptr<Container> make_room(std::size_t size) {
  return std::make_shared<Container>(size, lanewise::no_init);
}

}  // namespace bench
