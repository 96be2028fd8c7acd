#include "support/sweep.hpp"

#include <utility>
#include <vector>

#include "support/gpu.hpp"

namespace bench {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t largest = 4 * gibibyte;

/// The arenas take six times the largest size, and a job's own tables up to four more.
bool has_room_for_largest() {
  static const bool has_room = card_bytes() > 10 * largest;
  return has_room;
}

/// Each size's name and number of rows. An H100's L2 cache holds 50 MiB.
std::vector<std::pair<std::string, std::size_t>> sizes_of(const family& jobs) {
  if (jobs.reach == sizes::one) {
    return {{"1GiB", gibibyte / jobs.row_bytes}};
  }
  std::vector<std::pair<std::string, std::size_t>> all{{"2^10", 1 << 10}, {"2^14", 1 << 14}};
  for (const std::size_t count : {1, 4, 8, 16, 32, 64, 256}) {
    all.emplace_back(std::to_string(count) + "MiB", count * mebibyte / jobs.row_bytes);
  }
  all.emplace_back("1GiB", gibibyte / jobs.row_bytes);
  if (has_room_for_largest() && largest / jobs.row_bytes <= jobs.most_rows) {
    all.emplace_back("4GiB", largest / jobs.row_bytes);
  }
  return all;
}

timer timer_for(std::size_t bytes, bool waits) {
  return bytes <= 64 * mebibyte ? time_per_call : waits ? time_with_waits : event_time;
}

void make_room_for(std::size_t bytes) {
  static bool has_grown = false;
  if (bytes > gibibyte && !std::exchange(has_grown, true)) {
    size_arenas(largest);
  }
}

}  // namespace

void add_sizes(const family& jobs, const std::function<trial(std::size_t size)>& make) {
  for (const auto& [label, size] : sizes_of(jobs)) {
    const std::size_t bytes = size * jobs.row_bytes;
    add_case(jobs.name + "/" + label, timer_for(bytes, jobs.waits),
             [=, size = size, keeps_goals = label == "1GiB"] {
               make_room_for(bytes);
               trial job = make(size);
               for (contender& other : job.others) {
                 other.goal = keeps_goals ? other.goal : other.is_peer ? peer_goal : 0;
               }
               return job;
             });
  }
}

}  // namespace bench
