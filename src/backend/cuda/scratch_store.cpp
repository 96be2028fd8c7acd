#include "backend/cuda/scratch_store.hpp"

#include <algorithm>

#include "backend/cuda/driver.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

bool has_finished(const char* operation, const scratch_slot& slot) {
  const cudaError_t status = cudaEventQuery(slot.last_use);
  check(status == cudaErrorNotReady ? cudaSuccess : status, operation, "cudaEventQuery");
  return status == cudaSuccess;
}

}  // namespace

scratch_slot* scratch_store::shelf::in_flight_on(stream_id stream) const {
  const auto [first, end] = of_stream.equal_range(stream);
  const auto found = std::find_if(first, end, [](auto& each) { return each.second->is_in_flight; });
  return found != end ? found->second : nullptr;
}

void scratch_store::shelf::forget_stream(const scratch_slot& slot) {
  if (slot.stream) {
    const auto [first, end] = of_stream.equal_range(*slot.stream);
    of_stream.erase(std::find_if(first, end, [&](auto& each) { return each.second == &slot; }));
  }
}

scratch_slot* scratch_store::shelf::hand_out(std::list<scratch_slot>& from, scratch_slot& slot,
                                             std::optional<stream_id> stream) {
  if (slot.stream != stream) {
    if (stream) {
      of_stream.emplace(*stream, &slot);
    }
    forget_stream(slot);
  }
  slot.stream = stream;
  slot.is_in_flight = false;
  leased.splice(leased.end(), from, slot.place);
  return &slot;
}

scratch_slot* scratch_store::take(const char* operation, std::size_t bytes,
                                  std::optional<stream_id> stream) {
  const std::scoped_lock lock(mutex_);
  shelf& own = shelves_[bytes];
  if (scratch_slot* const earlier = stream ? own.in_flight_on(*stream) : nullptr) {
    return own.hand_out(own.in_flight, *earlier, stream);
  }
  if (!own.idle.empty()) {
    return own.hand_out(own.idle, own.idle.back(), stream);
  }
  if (own.in_flight.empty()) {
    return nullptr;
  }
  // Two looks at most. A slot behind a slow stream goes to the back, and the new one that may
  // follow parts it from the next such, so there are never many more than twice those in use.
  if (!has_finished(operation, own.in_flight.front())) {
    own.in_flight.splice(own.in_flight.end(), own.in_flight, own.in_flight.begin());
    if (!has_finished(operation, own.in_flight.front())) {
      return nullptr;
    }
  }
  return own.hand_out(own.in_flight, own.in_flight.front(), stream);
}

scratch_slot* scratch_store::add(const scratch_slot& fresh, std::optional<stream_id> stream) {
  const std::scoped_lock lock(mutex_);
  shelf& own = shelves_[fresh.bytes];
  const auto place = own.leased.insert(own.leased.end(), fresh);
  place->store = this;
  place->place = place;
  return own.hand_out(own.leased, *place, stream);
}

void scratch_store::give_back(scratch_slot& slot, bool is_in_flight) noexcept {
  const std::scoped_lock lock(mutex_);
  shelf& own = shelves_.find(slot.bytes)->second;
  slot.is_in_flight = is_in_flight;
  std::list<scratch_slot>& to = is_in_flight ? own.in_flight : own.idle;
  to.splice(to.end(), own.leased, slot.place);
}

std::vector<scratch_slot> scratch_store::take_unused(const char* operation) {
  const std::scoped_lock lock(mutex_);
  std::vector<scratch_slot> unused;
  for (auto& [bytes, own] : shelves_) {
    for (std::list<scratch_slot>* slots : {&own.idle, &own.in_flight}) {
      for (auto next = slots->begin(); next != slots->end();) {
        const auto slot = next++;
        if (!slot->is_in_flight || has_finished(operation, *slot)) {
          unused.push_back(*slot);
          own.forget_stream(*slot);
          slots->erase(slot);
        }
      }
    }
  }
  return unused;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
