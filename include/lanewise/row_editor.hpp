#pragma once

#include <cstddef>
#include <lanewise/detail/types/change_log.hpp>
#include <lanewise/detail/types/row_pointers.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Where the births into one population wait.
template <class... Ts>
struct nursery {
  birth_log log;
  row_pointers<Ts...> slots;
};

template <class Function, class Own, class... Others>
struct update_kernel;

}  // namespace detail

/// What the function of `population::update` adds rows to a population with. It serves that one
/// call of the function.
template <class... Ts>
class row_adder {
 public:
  /// Makes a row, which joins the population when all calls of the function are done.
  LANEWISE_HOST_DEVICE void add(const Ts&... values) const {
    nursery_->log.claim(*chain_, home_stripe_);
    if (chain_->last != detail::birth_chain::no_slot) {
      nursery_->slots.store(chain_->last, values...);
    }
  }

 private:
  template <class, class, class...>
  friend struct detail::update_kernel;

  LANEWISE_HOST_DEVICE row_adder(const detail::nursery<Ts...>& nursery, detail::birth_chain& chain,
                                 unsigned home_stripe)
      : nursery_(&nursery), chain_(&chain), home_stripe_(home_stripe) {}

  const detail::nursery<Ts...>* nursery_;
  detail::birth_chain* chain_;
  unsigned home_stripe_;
};

/// The row that the function of `population::update` is called for. Its `add` makes rows of the
/// same population.
template <class... Ts>
class row_editor : public row_adder<Ts...> {
 public:
  /// The row's position, which holds until all calls of the function are done.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t index() const { return index_; }

  /// Has the row removed then. What it adds, before or after, is still added.
  LANEWISE_HOST_DEVICE void remove() const { *is_removed_ = true; }

 private:
  template <class, class, class...>
  friend struct detail::update_kernel;

  LANEWISE_HOST_DEVICE row_editor(const row_adder<Ts...>& adder, std::size_t index,
                                  bool& is_removed)
      : row_adder<Ts...>(adder), index_(index), is_removed_(&is_removed) {}

  std::size_t index_;
  bool* is_removed_;
};

LANEWISE_END_NAMESPACE
