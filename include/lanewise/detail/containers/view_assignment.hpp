#pragma once

/// Declares a view's copying and moving. Assigning to a view makes it look elsewhere, so assigning
/// to a temporary one would change nothing. `copy_from` changes its elements.
#define LANEWISE_VIEW_ASSIGNMENT(view)      \
  view(const view&) = default;              \
  view(view&&) = default;                   \
  view& operator=(const view&) & = default; \
  view& operator=(view&&) & = default;      \
  void operator=(const view&) && = delete; /* To change the elements, use copy_from. */
