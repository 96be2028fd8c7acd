// Gathers the families of operations into the bases of arrays and of tables. Each family's header
// in this folder is the contract of its members, for containers and views alike. These rules hold
// in all:
//
// - A member runs on the stream of what it writes, in order with its other operands' streams.
// - A container that it writes takes the size that the result needs, and a view must have it.
// - It throws before anything has changed. Any may throw `cuda_error`, and one that sizes a
//   container `out_of_memory` or `std::length_error`.
//
// A view is as const as a pointer, so a member that writes is `const` on a view and not on a
// container. C++17 cannot make that depend on a template's argument, so the headers are read twice.
#pragma once

#define LANEWISE_MEMBERS_OF of_containers
#define LANEWISE_CONST_IF_VIEW
#include <lanewise/operations/list.hpp>
#undef LANEWISE_MEMBERS_OF
#undef LANEWISE_CONST_IF_VIEW

#define LANEWISE_MEMBERS_OF of_views
#define LANEWISE_CONST_IF_VIEW const
#include <lanewise/operations/list.hpp>
#undef LANEWISE_MEMBERS_OF
#undef LANEWISE_CONST_IF_VIEW
