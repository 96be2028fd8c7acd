// Many columns to records and back, single fields, and whole tables.
#include <thrust/copy.h>
#include <thrust/reverse.h>

#include "support/tables.hpp"

namespace bench {
namespace {

template <class Rows>
struct join_row {
  typename Rows::view columns;
  typename Rows::record* records;

  __device__ void operator()(std::size_t i) const { records[i] = Rows::join(columns, i); }
};

template <class Rows>
struct split_row {
  typename Rows::view columns;
  typename Rows::record* records;

  __device__ void operator()(std::size_t i) const { Rows::split(columns, i, records[i]); }
};

template <class Rows>
trial records_trial(bool to_records, std::size_t offset, double copy_goal, std::size_t most) {
  using record = typename Rows::record;
  const std::size_t size = most - offset;
  const auto table = make_room<typename Rows::table>(size + offset);
  const auto view = table->subspan(offset, size);
  const auto records = span_at<record>(arena(2, offset * sizeof(record)), size);
  const operands columns = columns_of(view);
  const operands members = members_of<Rows>(records, columns);
  const checker check = to_records ? turns(columns, members) : turns(members, columns);
  const std::size_t bytes = bytes_of(columns) + size * sizeof(record);
  return {bytes,
          {"lanewise",
           [=, keep = table] {
             to_records ? records.interleave_from(view) : view.deinterleave_from(records);
           },
           check},
          {plain_copy(bytes / 2, copy_goal),
           to_records ? thrust_loop(size, join_row<Rows>{view, records.data()}, check)
                      : thrust_loop(size, split_row<Rows>{view, records.data()}, check)}};
}

template <class Rows>
void add_records(const std::string& name, double copy_goal, sizes reach = sizes::one) {
  for (const std::size_t offset : {0, 1}) {
    const std::string row = name + (offset == 0 ? "/aligned" : "/+1");
    for (const bool to_records : {true, false}) {
      add_sizes({(to_records ? "to_records/" : "to_columns/") + row, sizeof(typename Rows::record),
                 reach},
                [=](std::size_t size) {
                  return records_trial<Rows>(to_records, offset, copy_goal, size);
                });
    }
  }
}

template <class T, std::size_t Count>
struct padded {
  T before;
  T member;
  T after[Count - 2];
};

template <class T>
struct padded<T, 2> {
  T before;
  T member;
};

template <class T, std::size_t Count, bool Writes>
struct copy_member {
  padded<T, Count>* records;
  T* column;

  __device__ void operator()(std::size_t i) const {
    if constexpr (Writes) {
      records[i].member = column[i];
    } else {
      column[i] = records[i].member;
    }
  }
};

template <class T, std::size_t Count, bool Writes>
trial field_trial(std::size_t size) {
  using record = padded<T, Count>;
  const auto records = span_at<record>(arena(2), size);
  const auto column = span_at<T>(arena(3), size);
  const auto field = records.field(&record::member);
  operand from{arena(2, sizeof(T)), {sizeof(T), size, 0, 1, sizeof(record)}};
  operand to{arena(3), {sizeof(T), size, 0, 1, sizeof(T)}};
  if (Writes) {
    std::swap(from, to);
  }
  const checker check = turns({from}, {to});
  const auto copy_2d = [=] {
    require(cudaMemcpy2DAsync(to.first, to.second.pitch, from.first, from.second.pitch, sizeof(T),
                              size, cudaMemcpyDeviceToDevice));
  };
  return {2 * size * sizeof(T),
          {"lanewise", [=] { Writes ? field.copy_from(column) : field.copy_to(column); }, check},
          {plain_copy(size * sizeof(T), 0),
           thrust_loop(size, copy_member<T, Count, Writes>{records.data(), column.data()}, check),
           {"memcpy2d", copy_2d, check, peer_goal}}};
}

template <class T, std::size_t Count>
void add_field(sizes reach = sizes::one) {
  const std::string name = std::to_string(sizeof(T)) + "B_of_" + std::to_string(Count * sizeof(T));
  add_sizes({"field_write/" + name, Count * sizeof(T), reach}, field_trial<T, Count, true>);
  add_sizes({"field_read/" + name, Count * sizeof(T), reach}, field_trial<T, Count, false>);
}

template <class... Ts>
trial table_trial(bool in_place, std::size_t most) {
  const std::size_t size = (most - 1) | 1;
  const auto source = make_room<lanewise::soa<Ts...>>(size);
  const auto target = in_place ? source : make_room<lanewise::soa<Ts...>>(size);
  const operands inputs = columns_of(source->view());
  const checker check = turns(
      inputs, with_each(columns_of(target->view()), [](pattern& each) { each = each.reversed(); }));
  const auto thrust_reverse = [=](auto to, auto from) {
    if (in_place) {
      thrust::reverse(thrust::cuda::par_nosync, to, to + size);
    } else {
      thrust::reverse_copy(thrust::cuda::par_nosync, from, from + size, to);
    }
  };
  const auto by_column = [=] { for_each_column(target->view(), source->view(), thrust_reverse); };
  const auto zipped = [=] { thrust_reverse(target->begin(), source->begin()); };
  return {2 * bytes_of(inputs),
          {"lanewise", [=] { target->reverse_from(*source); }, check},
          {plain_copy(bytes_of(inputs), 0.95),
           {"thrust", by_column, check, peer_goal},
           {"thrust-zip", zipped, check, peer_goal}}};
}

template <class... Ts>
trial table_copy_trial(std::size_t size) {
  const auto source = make_room<lanewise::soa<Ts...>>(size);
  const auto target = make_room<lanewise::soa<Ts...>>(size);
  const operands inputs = columns_of(source->view());
  const checker check = turns(inputs, columns_of(target->view()));
  const auto thrust_copy = [=](auto to, auto from) {
    thrust::copy_n(thrust::cuda::par_nosync, from, size, to);
  };
  const auto by_column = [=] { for_each_column(target->view(), source->view(), thrust_copy); };
  const auto zipped = [=] { thrust_copy(target->begin(), source->begin()); };
  return {2 * bytes_of(inputs),
          {"lanewise", [=] { target->copy_from(*source); }, check},
          {plain_copy(bytes_of(inputs), 0.95),
           {"thrust", by_column, check, peer_goal},
           {"thrust-zip", zipped, check, peer_goal}}};
}

template <class... Ts>
void add_table(sizes reach = sizes::one) {
  const auto jobs = [&](const std::string& operation) {
    return family{"table/" + operation + "/" + std::to_string(sizeof...(Ts)) + "_columns",
                  (sizeof(Ts) + ...), reach};
  };
  add_sizes(jobs("reverse_in_place"),
            [](std::size_t size) { return table_trial<Ts...>(true, size); });
  add_sizes(jobs("reverse_from"), [](std::size_t size) { return table_trial<Ts...>(false, size); });
  add_sizes(jobs("copy_from"), table_copy_trial<Ts...>);
}

}  // namespace

void add_record_cases() {
  add_records<rows_of<float, 3>>("3_floats", 0.95, sizes::all);
  add_records<rows_of<float, 7>>("7_floats", 0.95);
  add_records<rows_of<float, 16>>("16_floats", 0.95, sizes::all);
  add_records<particle_rows<float4>>("mixed_64B", 0.95);
  add_records<particle_rows<float3>>("mixed_48B", 0.95, sizes::all);
  add_records<rows_of<float, 32>>("32_floats", 0);
  add_records<rows_of<std::uint8_t, 3>>("3_bytes", 0);

  add_field<float, 2>();
  add_field<float, 8>(sizes::all);
  add_field<float, 16>();
  add_field<double, 6>();
  add_field<std::uint8_t, 8>();
  add_field<float3, 4>(sizes::all);

  using byte = std::uint8_t;
  add_table<double3, byte>(sizes::all);
  add_table<double3, float4, int, byte, short>(sizes::all);
  add_table<double3, float4, int, byte, short, float3, double, uchar3, float, float, int, byte,
            double3, float2, byte, std::int64_t>();
}

}  // namespace bench
