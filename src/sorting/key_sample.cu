#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/unit_split.hpp>

#include "sorting/key_sample.hpp"
#include "sorting/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A lane takes each pair. It will end far apart if some other lane's key lies between its two.
struct sample_kernel {
  static constexpr int lanes = tuning::sampled_key_pairs;
  static constexpr bool is_light = false;
  struct shared_storage {
    std::uint64_t samples[lanes];
    std::uint64_t neighbours[lanes];
  };
  using findings = key_sample::findings;

  position_list keys;
  findings* result;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    team.each_lane(lanes, [&](int lane) {
      const std::size_t row =
          (static_cast<std::uint64_t>(lane) + 1) * golden_multiplier % keys.size;
      shared.samples[lane] = keys[row];
      shared.neighbours[lane] = keys[lesser(row + 1, keys.size - 1)];
    });
    team.barrier();

    per_lane<findings, lanes> found;
    team.each_lane(lanes, [&](int lane) {
      const std::uint64_t a = shared.samples[lane];
      const std::uint64_t b = shared.neighbours[lane];
      found[lane] = {a != b ? 1U : 0U, 0};
      for (const std::uint64_t other : shared.samples) {
        found[lane].far_apart |= (a < other && other < b) || (b < other && other < a) ? 1 : 0;
      }
    });
    team.combine(found, lanes, [](findings a, findings b) {
      return findings{a.unequal + b.unequal, a.far_apart + b.far_apart};
    });
    team.once([&] { *result = found[0]; });
  }
};

}  // namespace

key_sample::key_sample(const call& caller, const position_list& keys)
    : result_(caller, sizeof(findings)) {
  launch(caller, sample_kernel{keys, reinterpret_cast<findings*>(result_.data())}, 1);
}

bool key_sample::has_long_runs() {
  return found().unequal * tuning::least_mean_run_rows <= tuning::sampled_key_pairs;
}

bool key_sample::is_scattered() { return found().far_apart > tuning::scattered_key_pairs; }

const key_sample::findings& key_sample::found() {
  if (!found_) {
    result_.read(&found_.emplace(), sizeof(std::uint32_t));
  }
  return *found_;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
