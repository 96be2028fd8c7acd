// Appending, erasing and rotating, beside a copy and Thrust's ways to do them.
#include <thrust/copy.h>
#include <thrust/reverse.h>

#include "support/particles.hpp"

namespace bench {
namespace {

/// `count` rows of the columns from row `to`, which hold what those from row `from` did.
operands moved(operands columns, std::size_t to, std::size_t from, std::size_t count) {
  for (auto& [address, contents] : columns) {
    address += to * contents.element_bytes;
    contents.first += static_cast<std::int64_t>(from);
    contents.size = count;
  }
  return columns;
}

trial append_trial() {
  constexpr std::size_t old_size = 1001;
  const auto source = make_room<particle_table>(many_particles);
  const auto table = make_room<particle_table>(old_size + many_particles);
  const auto tail = table->subspan(old_size, many_particles);
  const checker check = turns(columns_of(source->view()), columns_of(tail));
  const auto ours = [=] {
    table->resize(old_size);
    table->append(*source);
  };
  const auto thrust_copy = [=](auto to, auto from) {
    thrust::copy_n(pooled(), from, many_particles, to);
  };
  return {
      2 * many_particles * particle_bytes,
      {"lanewise", ours, check},
      {plain_copy(many_particles * particle_bytes, 0.98),
       {"thrust", [=] { for_each_column(tail, source->view(), thrust_copy); }, check, peer_goal}}};
}

trial erase_trial(std::size_t count) {
  constexpr std::size_t offset = 1000;
  const std::size_t later = many_particles - offset - count;
  const auto table = make_room<particle_table>(many_particles);
  const auto spare = make_room<particle_table>(later);
  const auto rows = table->view();
  const checker check =
      turns(columns_of(rows), moved(columns_of(rows), offset, offset + count, later));
  const auto ours = [=] {
    table->resize(many_particles, lanewise::no_init);
    table->erase(offset, count);
  };
  const auto by_way_of_a_copy = [=] {  // As `device_vector::erase` does it.
    const auto copy = [=](auto to, auto from) { thrust::copy_n(pooled(), from, later, to); };
    for_each_column(spare->view(), rows.subspan(offset + count, later), copy);
    for_each_column(rows.subspan(offset, later), spare->view(), copy);
  };
  return {2 * later * particle_bytes,
          {"lanewise", ours, check},
          {plain_copy(many_particles * particle_bytes, 0.85),
           {"thrust", by_way_of_a_copy, check, peer_goal}}};
}

template <class T>
trial rotate_trial(std::ptrdiff_t shift, double goal) {
  constexpr std::size_t size = gibibyte / sizeof(T);
  const std::size_t middle = shift < 0 ? size + shift : shift;
  const auto elements = span_at<T>(arena(2), size);
  const operands start{{arena(2), {sizeof(T), size}}};
  const checker check = turns(start, {moved(start, 0, middle, size - middle)[0],
                                      moved(start, size - middle, 0, middle)[0]});
  const auto three_reverses = [=] {
    thrust::reverse(pooled(), elements.begin(), elements.begin() + middle);
    thrust::reverse(pooled(), elements.begin() + middle, elements.end());
    thrust::reverse(pooled(), elements.begin(), elements.end());
  };
  const auto by_way_of_a_copy = [=] {
    T* const spare = reinterpret_cast<T*>(arena(3));
    thrust::copy_n(pooled(), elements.data(), size, spare);
    thrust::copy_n(pooled(), spare + middle, size - middle, elements.data());
    thrust::copy_n(pooled(), spare, middle, elements.data() + size - middle);
  };
  return {2 * gibibyte,
          {"lanewise", [=] { elements.rotate_in_place(shift); }, check},
          {plain_copy(gibibyte, goal),
           {"thrust-reverses", three_reverses, check, peer_goal},
           {"thrust-copies", by_way_of_a_copy, check, peer_goal}}};
}

template <class T>
void add_rotation(std::ptrdiff_t shift) {
  const double goal =
      static_cast<std::size_t>(std::abs(shift)) * sizeof(T) <= gibibyte / 64 ? 0.85 : 0.49;
  add_case("rotate/" + std::to_string(sizeof(T)) + "B/" + (goal > 0.5 ? "near/" : "far/") +
               std::to_string(shift),
           event_time, [=] { return rotate_trial<T>(shift, goal); });
}

}  // namespace

void add_slide_cases() {
  add_particle_case("append/particles", many_particles, append_trial);
  for (const std::size_t count : {1, 12345}) {
    add_particle_case("erase/particles/" + std::to_string(count), many_particles,
                      [=] { return erase_trial(count); });
  }
  constexpr int most_passes = 111189606;  // The square root of 2, less 1, of the size.
  for (const std::ptrdiff_t shift : {1, -1, 12345, -12345, 300001, 1 << 22, -(1 << 22) + 1, 9000001,
                                     89478485, -most_passes, 1 << 27}) {
    add_rotation<std::uint32_t>(shift);
  }
  for (const std::ptrdiff_t shift : {1, -12345, 357913941}) {
    add_rotation<std::uint8_t>(shift);
  }
}

}  // namespace bench
