// A population's `update`, beside the same on a table.
#include <memory>

#include "support/gpu.hpp"

namespace bench {
namespace {

constexpr std::size_t updated_rows = 10'000'000;

/// A position, a velocity and an id.
using walker_table = lanewise::soa<double, double, std::uint64_t>;
using walkers = lanewise::population<double, double, std::uint64_t>;

struct first_walker {
  __device__ cuda::std::tuple<double, double, std::uint64_t> operator()(std::size_t i) const {
    return {0, static_cast<double>(random_bits(i) % 16), random_bits(~i)};
  }
};

/// Chances are in tenths. With none, only the kernel knows that no row will die or be born.
struct walk {
  unsigned deaths;
  unsigned births;

  __device__ void operator()(double& x, double& v, std::uint64_t& id) const {
    v += 1;
    x += v;
    id = random_bits(id);
  }

  __device__ void operator()(double& x, double& v, std::uint64_t& id, bool& dies,
                             bool& gives_birth) const {
    (*this)(x, v, id);
    dies = static_cast<std::uint32_t>(id) % 10 < deaths;
    gives_birth = static_cast<std::uint32_t>(id >> 32) % 10 < births;
  }

  __device__ void operator()(lanewise::row_editor<double, double, std::uint64_t>& row, double& x,
                             double& v, std::uint64_t& id) const {
    bool dies = false;
    bool gives_birth = false;
    (*this)(x, v, id, dies, gives_birth);
    if (dies) {
      row.remove();
    }
    if (gives_birth) {
      row.add(x, v, ~id);
    }
  }
};

struct invert_id {
  __device__ void operator()(std::uint64_t& id) const { id = ~id; }
};

struct walker_digest {
  __device__ std::uint64_t operator()(double x, double v, std::uint64_t id) const {
    return random_bits(id + static_cast<std::uint64_t>(x + 100 * v));
  }
};

/// It does not depend on the rows' order.
template <class Rows>
std::uint64_t digest_of(const Rows& rows) {
  return rows.transform_reduce(std::uint64_t{0}, lanewise::plus{}, walker_digest{});
}

/// The fastest way by calls that wait.
struct waiting_walkers {
  walker_table rows;
  walker_table born;
  lanewise::soa_pair<bool> flags;

  void step(const walk& rule) {
    if (rule.deaths + rule.births == 0) {
      rows.for_each(rule);
      return;
    }
    flags.resize(rows.size(), lanewise::no_init);
    lanewise::soa_span(rows.column<0>(), rows.column<1>(), rows.column<2>(), flags.first(),
                       flags.second())
        .for_each(rule);
    born.select_from(rows, flags.second());
    born.column<2>().for_each(invert_id{});
    rows.remove_if(flags.first(), lanewise::any_order);
    rows.append(born);
  }
};

trial update_trial(std::size_t percent_full, walk rule, const char* peer, double goal) {
  const auto first = std::make_shared<walker_table>();
  first->generate(updated_rows, first_walker{});
  const auto crowd = std::make_shared<walkers>(updated_rows * 100 / percent_full);
  const auto table = std::make_shared<waiting_walkers>();
  table->rows.reserve(updated_rows / 9 * 10);
  const auto restart_crowd = [=] {
    crowd->clear();
    crowd->append(*first);
  };
  const auto restart_table = [=] { table->rows.copy_from(*first); };
  const auto step_crowd = [=] { crowd->update(rule); };
  const auto step_table = [=] { table->step(rule); };
  const checker agree = [=](const std::function<void()>& /*run*/) {
    restart_crowd();
    restart_table();
    step_crowd();
    step_table();
    return digest_of(crowd->rows()) == digest_of(table->rows) &&
           digest_of(*first) != digest_of(table->rows);
  };
  return {2 * updated_rows * 24,
          {"lanewise", step_crowd, agree, 0, 0, restart_crowd},
          {yardstick({peer, step_table, agree, goal, 0, restart_table})}};
}

}  // namespace

void add_population_cases() {
  for (const std::size_t percent : {10, 90}) {
    const std::string size = std::to_string(percent) + "%_full/10^7";
    add_case("update/no_change/" + size, time_with_waits,
             [=] { return update_trial(percent, {0, 0}, "for_each", 0.9); });
    add_case("update/a_tenth_replaced/" + size, time_with_waits,
             [=] { return update_trial(percent, {1, 1}, "waiting", 1); });
  }
}

}  // namespace bench
