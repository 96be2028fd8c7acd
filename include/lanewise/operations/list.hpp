// The families that arrays and tables have.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <lanewise/operations/cells.hpp>
#include <lanewise/operations/functions.hpp>
#include <lanewise/operations/movement.hpp>
#include <lanewise/operations/records.hpp>
#include <lanewise/operations/reductions.hpp>
#include <lanewise/operations/rows.hpp>
#include <lanewise/operations/selections.hpp>
#include <lanewise/operations/sorting.hpp>
#include <lanewise/operations/transfers.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

template <class Self, class T>
struct array_operations : typed_movement_members<Self, T>,
                          array_record_members<Self>,
                          row_members<Self>,
                          selection_members<Self>,
                          sorting_members<Self>,
                          chosen_position_members<Self>,
                          order_members<Self>,
                          cell_members<Self, std::remove_const_t<T> >,
                          function_members<Self, T>,
                          transfer_members<Self, std::remove_const_t<T> >,
                          column_reductions<Self, std::remove_const_t<T> > {};

template <class Self, class... Ts>
struct table_operations : typed_movement_members<Self, Ts...>,
                          table_record_members<Self>,
                          row_members<Self>,
                          selection_members<Self>,
                          sorting_members<Self>,
                          segment_members<Self>,
                          function_members<Self, Ts...>,
                          table_reductions<Self, std::remove_const_t<Ts>...> {};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
