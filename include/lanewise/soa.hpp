#pragma once

#include <cstddef>
#include <lanewise/device_array.hpp>
#include <lanewise/operations/families.hpp>
#include <lanewise/operations/storage.hpp>
#include <lanewise/soa_span.hpp>

LANEWISE_BEGIN_NAMESPACE

/// A structure of arrays: owns one column for each type, all of one length and on one stream.
///
/// Streams, resources and devices are as for `device_array`.
/// Its operations are in operations/, a header for each family.
template <class... Ts>
class soa : public detail::storage_members<soa_span, soa, Ts...>,
            public detail::of_containers::table_operations<soa<Ts...>, Ts...> {
  using base = detail::storage_members<soa_span, soa, Ts...>;

 public:
  ///@{
  /// The usual names of a container.
  using size_type = std::size_t;
  using iterator = typename soa_span<Ts...>::iterator;
  using const_iterator = typename soa_span<Ts...>::const_iterator;
  ///@}

  /// Empty. It makes no CUDA call, and takes its device when it first allocates.
  soa() noexcept : base({}, nullptr) {}

  /// Empty, on the current device.
  explicit soa(stream_ref stream, memory_resource* resource = nullptr)
      : base(detail::on_current_device(name, stream), resource) {}

  /// `size` value-initialised rows.
  explicit soa(std::size_t size, stream_ref stream = {}, memory_resource* resource = nullptr)
      : soa(stream, resource) {
    this->resize_and_initialize(name, size);
  }

  /// `size` unspecified rows. Launches nothing.
  soa(std::size_t size, no_init_t /*tag*/, stream_ref stream = {},
      memory_resource* resource = nullptr)
      : soa(stream, resource) {
    detail::resize(name, this->buffers_, size);
  }

  /// Adopts the arrays, on the first one's stream; each keeps its resource.
  /// Throws `std::invalid_argument` if the lengths differ, and then takes nothing from them.
  soa(device_array<Ts>&&... columns) : soa() {
    detail::adopt(this->buffers_, detail::concatenate(detail::access::targets(columns)...));
  }

  ///@{
  /// A `device_span` of one column. A temporary gives none, since it would outlive it.
  template <std::size_t Index>
  [[nodiscard]] auto column() & {
    return this->view().template column<Index>();
  }
  template <std::size_t Index>
  [[nodiscard]] auto column() const& {
    return this->view().template column<Index>();
  }
  template <std::size_t Index>
  void column() const&& = delete;
  ///@}

  ///@{
  /// A `soa_span` of the chosen columns, in that order.
  template <std::size_t... Is>
  [[nodiscard]] auto columns() & {
    return this->view().template columns<Is...>();
  }
  template <std::size_t... Is>
  [[nodiscard]] auto columns() const& {
    return this->view().template columns<Is...>();
  }
  template <std::size_t... Is>
  void columns() const&& = delete;
  ///@}

  ///@{
  /// The same for the names of an `enum class`.
  template <auto Name, detail::if_scoped<Name> = 0>
  [[nodiscard]] auto column() & {
    return this->view().template column<Name>();
  }
  template <auto Name, detail::if_scoped<Name> = 0>
  [[nodiscard]] auto column() const& {
    return this->view().template column<Name>();
  }
  template <auto Name, detail::if_scoped<Name> = 0>
  void column() const&& = delete;

  template <auto... Names, detail::if_scoped<Names...> = 0>
  [[nodiscard]] auto columns() & {
    return this->view().template columns<Names...>();
  }
  template <auto... Names, detail::if_scoped<Names...> = 0>
  [[nodiscard]] auto columns() const& {
    return this->view().template columns<Names...>();
  }
  template <auto... Names, detail::if_scoped<Names...> = 0>
  void columns() const&& = delete;
  ///@}

  ///@{
  /// The columns of a pair.
  [[nodiscard]] auto first() & { return this->view().first(); }
  [[nodiscard]] auto first() const& { return this->view().first(); }
  [[nodiscard]] auto second() & { return this->view().second(); }
  [[nodiscard]] auto second() const& { return this->view().second(); }
  void first() const&& = delete;
  void second() const&& = delete;
  ///@}
  ///@{
  /// Each column's address in device memory, as a `std::tuple`.
  [[nodiscard]] auto data() & { return this->view().data(); }
  [[nodiscard]] auto data() const& { return this->view().data(); }
  void data() const&& = delete;
  ///@}

 private:
  friend detail::access;
  static constexpr const char* name = "soa";

  soa(detail::access /*key*/, detail::stream_on_device where, memory_resource* resource) noexcept
      : base(where, resource) {}
};

/// Two columns, `first()` and `second()`.
template <class T, class U = T>
using soa_pair = soa<T, U>;

LANEWISE_END_NAMESPACE
