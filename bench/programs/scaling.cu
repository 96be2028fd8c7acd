// Every operation on tables of 10 GiB, beside ten calls on tables of 1 GiB. It takes a card of 80
// GB.
#include <memory>

#include "guarantees/catalogue.hpp"
#include "support/gpu.hpp"

namespace bench {
namespace {

using guarantees::operation;
using guarantees::reference;

constexpr std::size_t row_bytes = 3;
constexpr std::size_t periods_in_a_gibibyte = gibibyte / row_bytes / guarantees::period;

/// An operation that takes much memory gets tables that are smaller in proportion.
contender repeated(const char* name, const operation& each, const reference& plain, int gibibytes,
                   double goal) {
  const std::size_t periods =
      gibibytes * periods_in_a_gibibyte / (each.has(guarantees::bulky) ? 3 : 1);
  const auto on = std::make_shared<guarantees::operands>(plain.setting_for(periods));
  const auto run = [=] {
    for (int done = 0; done < 10; done += gibibytes) {
      if (plain.parts[guarantees::target]) {
        on->get<guarantees::target>().resize(on->size(), lanewise::no_init);
      }
      each.on_containers(*on);
    }
  };
  const auto check_one_call = [=](const std::function<void()>& /*run*/) {
    each.on_containers(*on);
    return plain.matches(*on);
  };
  return {name, run, check_one_call, goal};
}

}  // namespace

void add_scaling_cases() {
  constexpr std::size_t needed_bytes = 72 * gibibyte;
  if (card_bytes() < needed_bytes) {
    return;
  }
  for (const operation& each : guarantees::catalogue()) {
    const std::string name = each.name;
    const bool moves_little = name == "get" || name == "set" || name == "synchronize" ||
                              name.find("reserve") != std::string::npos;
    if (!moves_little && name != "shrink_to_fit" &&
        !each.has(guarantees::transfers | guarantees::launches_nothing)) {
      add_case("scaling/" + name, event_time, [&each] {
        size_arenas(0);  // These cases come last.
        const reference plain(each);
        return trial{0,
                     repeated("lanewise", each, plain, 10, 0),
                     {yardstick(repeated("10x1GiB", each, plain, 1, 0.95))}};
      });
    }
  }
}

}  // namespace bench
