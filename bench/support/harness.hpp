// A case of the benchmark: one job, done by lanewise and by others in turn, each checked and timed.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::size_t gibibyte = std::size_t{1} << 30;

/// One way to do the job.
struct contender {
  std::string name;
  std::function<void()> run;
  /// Prepares the data, calls `run`, and says whether the result is right.
  std::function<bool(const std::function<void()>& run)> check;
  /// The least that its time may be, over lanewise's. Zero shows the ratio and sets no goal.
  double goal = 0;
  /// A goal also counts as met if lanewise takes at most this much longer.
  double grace_seconds = 0;
  /// Called before each timing.
  std::function<void()> prepare = [] {};
  /// It does the same job by Thrust, CUB or the runtime. Otherwise it is only there for scale.
  bool is_peer = true;
};

inline contender yardstick(contender entrant) {
  entrant.is_peer = false;
  return entrant;
}

struct trial {
  std::size_t bytes;  ///< The fewest that the job must read and write.
  contender lanewise;
  std::vector<contender> others;
  std::size_t rounds = 0;  ///< Ranks must all take as many. Zero leaves it to the clock.
};

/// Every GPU case must reach this much of each peer's speed.
inline constexpr double peer_goal = 0.99;

/// Returns the seconds that one call of `run` takes.
using timer = double (*)(const std::function<void()>& run);

/// The host's time for one call.
double wall_time(const std::function<void()>& run);

/// The mean of so many calls, one after another.
double mean_time(const std::function<void()>& run, int calls);

/// Does nothing unless the filter selects the case. `make` runs when the case does.
void add_case(const std::string& name, timer time, std::function<trial()> make);

/// Calls `run` so that a profiler can pick it out by that name.
void run_named(const std::string& name, const std::function<void()>& run);

std::string processor_name();

/// Such as "Thrust 3.5.0".
std::string thrust_release();

/// Adds the cases of this back end, and returns a line that names the hardware and versions.
std::string add_cases();

}  // namespace bench
