// Runs the cases under Google Benchmark, and prints each as ratios.
#include "support/harness.hpp"

#include <benchmark/benchmark.h>
#include <thrust/version.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <fstream>
#include <map>
#include <regex>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace bench {
namespace {

// A contender is timed until it has had this long, within these counts.
constexpr double seconds_each = 0.015;
constexpr std::size_t least_rounds = 3;
constexpr std::size_t most_rounds = 21;

/// One case in four times its first peer twice, which shows the noise. Its place among the four
/// moves on, or a job's settings, which repeat with that period, would not all get their turn.
bool times_a_twin(int number) { return number % 4 == number / 4 % 4; }

/// Set by `--profile`: each contender is checked and then run for a profiler, and none is timed.
bool is_profiled = false;

struct tally {
  int chosen = 0;
  int started = 0;
  int missed = 0;
  int wrong = 0;
  int wrong_others = 0;
  std::map<std::string, std::string> lines;
};

tally& results() {
  static tally all;
  return all;
}

double median(std::vector<double> samples) {
  const auto middle = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() / 2);
  std::nth_element(samples.begin(), middle, samples.end());
  return *middle;
}

template <class... Values>
std::string format(const char* pattern, Values... values) {
  char text[200];
  std::snprintf(text, sizeof text, pattern, values...);
  return text;
}

/// The contenders take turns within each round, so that a drifting clock favours none.
std::vector<double> median_times(timer time, const std::vector<contender>& all,
                                 std::size_t rounds) {
  std::vector<std::vector<double>> samples(all.size());
  std::vector<double> spent(all.size());
  for (std::size_t round = 0; round < (rounds > 0 ? rounds : most_rounds); ++round) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (round < std::max(rounds, least_rounds) || spent[i] < seconds_each) {
        all[i].prepare();
        spent[i] += wall_time([&] { samples[i].push_back(time(all[i].run)); });
      }
    }
  }
  std::vector<double> medians(all.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

std::string measure(benchmark::State& state, const std::string& name, timer time,
                    const trial& job) {
  if (!job.lanewise.check(job.lanewise.run)) {
    ++results().wrong;
    state.SkipWithError("wrong result");
    return "WRONG RESULT from lanewise";
  }
  std::vector<contender> all{job.lanewise};
  std::string left_out;
  for (const contender& other : job.others) {
    if (other.check(other.run)) {
      all.push_back(other);
    } else {
      ++results().wrong_others;
      left_out += "  " + other.name + " is WRONG, and left out";
    }
  }
  for (const contender& entrant : all) {
    if (is_profiled) {
      entrant.run();  // Leaves the cache as a timed call finds it.
      run_named(name + " " + entrant.name, entrant.run);
    }
  }
  if (is_profiled) {
    state.SkipWithError("not timed");
    return "right, and not timed";
  }

  const auto is_peer = [](const contender& other) { return other.is_peer; };
  const auto peer =
      static_cast<std::size_t>(std::find_if(all.begin() + 1, all.end(), is_peer) - all.begin());
  const bool has_twin = peer < all.size() && times_a_twin(results().started);
  if (has_twin) {
    all.push_back(all[peer]);
  }
  const std::vector<double> times = median_times(time, all, job.rounds);
  if (has_twin) {
    state.counters["twin"] = times.back() / times[peer];
    all.pop_back();
  }
  const double ours = times[0];
  while (state.KeepRunning()) {
    state.SetIterationTime(ours);
  }
  state.counters["bytes"] = static_cast<double>(job.bytes);
  state.counters["lanewise"] = ours;
  std::string line = format("%9.2f %6.0f", ours * 1e6, static_cast<double>(job.bytes) / ours / 1e9);
  bool missed = false;
  for (std::size_t i = 1; i < all.size(); ++i) {
    const contender& other = all[i];
    const double theirs = times[i];
    const bool in_grace = other.grace_seconds > 0 && ours - theirs <= other.grace_seconds;
    const bool misses = theirs / ours < other.goal && !in_grace;
    state.counters[other.name + (other.is_peer ? " peer" : " yardstick")] = theirs;
    line += format("  %s %.3f", other.name.c_str(), theirs / ours);
    line += other.goal > 0 ? format(" (%.2f%s)", other.goal, misses ? " MISS" : "") : "";
    missed = missed || misses;
  }
  results().missed += missed ? 1 : 0;
  return line + left_out;
}

/// Google Benchmark's filter, applied early so that the number of cases is known at the start.
bool is_chosen(const std::string& name) {
  static const std::string filter = benchmark::GetBenchmarkFilter();
  static const bool excludes = filter.rfind('-', 0) == 0;
  static const std::regex pattern = [] {
    try {
      return std::regex(filter == "all" ? "" : filter.substr(excludes ? 1 : 0));
    } catch (const std::regex_error&) {
      throw std::invalid_argument("the filter '" + filter + "' is not a regular expression");
    }
  }();
  return std::regex_search(name, pattern) != excludes;
}

class ratio_reporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    std::printf("%-9s %-48s %9s %6s  %s\n", "progress", "case", "us", "GB/s",
                "our speed over each other's (goal)");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    const std::string& name = runs.front().run_name.function_name;
    std::printf("%4d/%-4d %-48s %s\n", results().started, results().chosen, name.c_str(),
                results().lines[name].c_str());
    std::fflush(stdout);
  }
};

}  // namespace

double wall_time(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double mean_time(const std::function<void()>& run, int calls) {
  const double seconds = wall_time([&] {
    for (int call = 0; call < calls; ++call) {
      run();
    }
  });
  return seconds / calls;
}

std::string processor_name() {
  std::ifstream about("/proc/cpuinfo");
  for (std::string line; std::getline(about, line);) {
    if (line.rfind("model name", 0) == 0) {
      return line.substr(line.find(": ") + 2);
    }
  }
  return "A CPU";
}

std::string thrust_release() {
  return format("Thrust %d.%d.%d", THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION,
                THRUST_SUBMINOR_VERSION);
}

void add_case(const std::string& name, timer time, std::function<trial()> make) {
  if (!is_chosen(name)) {
    return;
  }
  ++results().chosen;
  const auto body = [name, time, make = std::move(make)](benchmark::State& state) {
    ++results().started;
    results().lines[name] = measure(state, name, time, make());
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark keeps it.
  benchmark::RegisterBenchmark(name.c_str(), body)->UseManualTime()->Iterations(1);
}

}  // namespace bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  bench::is_profiled = argc == 2 && std::string_view(argv[1]) == "--profile";
  if (!bench::is_profiled && benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  const std::string platform = bench::add_cases();
  benchmark::AddCustomContext("platform", platform);
  std::printf("%s\n", platform.c_str());

  const bench::tally& all = bench::results();
  if (all.chosen == 0) {
    throw std::invalid_argument(
        "no case matches the filter; --benchmark_list_tests lists them all");
  }
  bench::ratio_reporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  std::printf("%d cases: %d missed a goal, %d gave a wrong result, %d had a wrong peer\n",
              all.started, all.missed, all.wrong, all.wrong_others);
  return all.wrong + all.wrong_others == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
